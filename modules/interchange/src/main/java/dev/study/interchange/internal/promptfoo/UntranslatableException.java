package dev.study.interchange.internal.promptfoo;

/**
 * Thrown for a part of a promptfoo configuration that has no equivalent in Study. The message names it, and never holds
 * its value.
 */
final class UntranslatableException extends RuntimeException {
    UntranslatableException(String what) {
        super(what);
    }

    String what() {
        return String.valueOf(getMessage());
    }
}
