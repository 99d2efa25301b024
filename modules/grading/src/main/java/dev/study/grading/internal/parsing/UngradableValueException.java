package dev.study.grading.internal.parsing;

/** Thrown when an assertion cannot use an answer key, a pattern or an output. */
public final class UngradableValueException extends RuntimeException {
    private final String fix;

    public UngradableValueException(String what, String fix) {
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
