package dev.study.evaluator.internal.request;

import dev.study.spi.internal.Text;
import java.util.Locale;

/** Thrown when a request to observe a delivery gives no fact, with a code that says why. */
public final class ObservationRefusedException extends Exception {
    public enum Code {
        /** It was not dispatched, and may be put right. */
        INVALID,
        /** What it needs of the delivery is not there to be asked, such as a service that has ended. */
        UNAVAILABLE,
        /** An earlier action's effect is unknown. */
        FENCED,
        OUT_OF_TIME,
        STOPPED,
        MISSING_TOOL,
        /** The delivery could not be installed, which may be its fault or the machine's. */
        PREPARE_FAILED,
        INFRASTRUCTURE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final Code code;

    public ObservationRefusedException(Code code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static ObservationRefusedException missingTool(String tool) {
        return new ObservationRefusedException(
                Code.MISSING_TOOL,
                "the sandbox has no program " + Text.quote(tool)
                        + "; install it, or name it under runtime.executables");
    }

    public static ObservationRefusedException missingLibrary(String library) {
        return new ObservationRefusedException(
                Code.MISSING_TOOL,
                "the sandbox has no library " + Text.quote(library)
                        + "; install it, or show its folder under runtime.readPaths");
    }

    public Code code() {
        return code;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
