package dev.study.spi;

/** Judges one output. Several threads call it at once. */
@FunctionalInterface
public interface OutputCheck {
    /** Whatever it throws makes the verdict {@code unknown}. */
    CheckResult check(TrialOutput output) throws Exception;
}
