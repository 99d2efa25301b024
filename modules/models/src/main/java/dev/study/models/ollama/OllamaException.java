package dev.study.models.ollama;

import dev.study.core.Stop;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A refusal by an owned daemon or a check of pins. Its message holds its code, as in {@code (digest)}. */
public final class OllamaException extends RuntimeException {
    /** What was refused. */
    public enum Code {
        /** The declaration. */
        INVALID,
        /** The port is in use. */
        OCCUPIED,
        /** The executable is not the declared one. */
        DIGEST,
        /** It could not be launched. */
        SPAWN,
        /** It took too long to start. */
        READINESS,
        VERSION,
        /** A pin does not hold. */
        MODEL,
        /** Our child died. */
        OWNER,
        /** A reply was bad, late or too large, or the budget for such calls is spent. */
        METADATA,
        /** A model was not confirmed to be unloaded. */
        UNLOAD,
        /** The stop was not confirmed. */
        CLEANUP,
        /** It was cancelled. */
        ABORTED,
        /** A call came out of order. */
        STATE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Code code;
    private final @Nullable Stop stop;

    public OllamaException(Code code, String what) {
        this(code, what, null);
    }

    OllamaException(Code code, String what, @Nullable Stop stop) {
        super("(" + code + ") " + what);
        this.code = code;
        this.stop = stop;
    }

    public Code code() {
        return code;
    }

    /** The reading of the {@link MetadataBudget}, when that is what refused. */
    public Optional<Stop> stop() {
        return Optional.ofNullable(stop);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
