package dev.study.evaluator.internal.request;

import dev.study.core.internal.io.Text;
import java.util.Locale;

/** Why a request gave no fact. */
public final class Refusal extends Exception {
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
        INFRASTRUCTURE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final Code code;

    public Refusal(Code code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static Refusal missingTool(String tool) {
        return new Refusal(
                Code.MISSING_TOOL,
                "the sandbox has no program " + Text.quote(tool)
                        + "; install it, or name it under runtime.executables");
    }

    public Code code() {
        return code;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
