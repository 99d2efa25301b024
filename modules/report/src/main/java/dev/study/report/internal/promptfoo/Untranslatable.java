package dev.study.report.internal.promptfoo;

/** A part of a configuration that Study has no equal for. The message names it, and never holds its value. */
final class Untranslatable extends RuntimeException {
    Untranslatable(String what) {
        super(what);
    }

    String what() {
        return String.valueOf(getMessage());
    }
}
