package dev.study.grading.internal.assertion;

/** Adds the assertions on an output, a trace or a file. */
public final class StandardAssertions implements BuiltInAssertions {
    @Override
    public GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services) {
        return kinds.withAll(GraderKindRegistry.standard(services.environment()));
    }
}
