package dev.study.grading.internal.assertion;

/** An answer key or a pattern cannot serve its assertion. */
final class Unreadable extends RuntimeException {
    private final String fix;

    Unreadable(String what, String fix) {
        super(what, null, false, false);
        this.fix = fix;
    }

    String what() {
        return String.valueOf(getMessage());
    }

    String fix() {
        return fix;
    }
}
