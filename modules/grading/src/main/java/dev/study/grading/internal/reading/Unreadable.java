package dev.study.grading.internal.reading;

/** An answer key, a pattern or an output cannot serve its assertion. */
public final class Unreadable extends RuntimeException {
    private final String fix;

    public Unreadable(String what, String fix) {
        super(what, null, false, false);
        this.fix = fix;
    }

    public String what() {
        return String.valueOf(getMessage());
    }

    public String fix() {
        return fix;
    }
}
