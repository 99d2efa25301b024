package dev.study.spi;

/** Adds an assertion, which a criterion selects as {@code assertion: {NAME: ...}}. */
public interface AssertionKind extends Extension {
    /** Reads one assertion, before anything runs. Mistakes are noted with {@link Node#problem}. */
    OutputCheck read(Node assertion);
}
