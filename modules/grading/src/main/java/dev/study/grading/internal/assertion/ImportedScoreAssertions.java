package dev.study.grading.internal.assertion;

/** Adds the assertion {@code imported}. */
public final class ImportedScoreAssertions implements BuiltInAssertions {
    @Override
    public GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services) {
        return kinds.with(ImportedScoreGrader.KIND);
    }
}
