package dev.study.grading.internal.assertion;

/** Adds the assertion {@code adapter}. */
public final class AdapterAssertions implements BuiltInAssertions {
    @Override
    public GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services) {
        return AdapterAssertion.addTo(kinds, services.get(AdapterAssertion.Context.class));
    }
}
