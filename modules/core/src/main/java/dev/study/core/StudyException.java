package dev.study.core;

import org.jspecify.annotations.Nullable;

/** A refusal or fault whose message is written for the user. */
public final class StudyException extends RuntimeException {
    /** The word after {@code study:} in an error message. */
    public enum Code {
        /** Bad arguments or a bad declaration. Nothing was run. */
        CONFIG,
        /** Stored evidence cannot serve what was asked of it. */
        EVIDENCE,
        /** A result is not as it was written, or could not be written. */
        CUSTODY,
        CAPACITY,
        FAULT,
        DEADLINE
    }

    private final Code code;

    public StudyException(Code code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public static StudyException config(String message) {
        return new StudyException(Code.CONFIG, message, null);
    }

    public static StudyException evidence(String message) {
        return new StudyException(Code.EVIDENCE, message, null);
    }

    public static StudyException custody(String message) {
        return new StudyException(Code.CUSTODY, message, null);
    }

    public static StudyException fault(String message) {
        return new StudyException(Code.FAULT, message, null);
    }

    public Code code() {
        return code;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
