package dev.study.drivers.internal.tool;

import tools.jackson.databind.node.ObjectNode;

/** A tool that the built-in agent can run in one trial. */
interface RunnableTool {
    /**
     * Runs it once. Throws {@link FailureException} only for what ends the trial.
     *
     * @param room the most bytes that the answer may have
     */
    ToolOutcome call(ObjectNode arguments, long room);

    /** An answer that was abandoned at {@code bytes}, because it was larger than allowed. */
    final class OversizedException extends RuntimeException {
        final long bytes;

        OversizedException(long bytes) {
            this.bytes = bytes;
        }
    }
}
