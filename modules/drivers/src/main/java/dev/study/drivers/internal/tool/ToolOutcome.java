package dev.study.drivers.internal.tool;

/** What the model is told of a call: a tool's answer, or why there is none. */
record ToolOutcome(String text, boolean success) {
    static ToolOutcome error(String text) {
        return new ToolOutcome(text, false);
    }
}
