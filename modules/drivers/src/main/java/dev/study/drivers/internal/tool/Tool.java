package dev.study.drivers.internal.tool;

import tools.jackson.databind.node.ObjectNode;

/** One tool in one trial. */
interface Tool {
    /**
     * Runs it once. Throws {@link FailureException} only for what ends the trial.
     *
     * @param room the most bytes that the answer may have
     */
    ToolOutcome call(ObjectNode arguments, long room);

    /** An answer that was given up at {@code bytes}, because it had passed its room. */
    final class OversizedException extends RuntimeException {
        final long bytes;

        OversizedException(long bytes) {
            this.bytes = bytes;
        }
    }
}
