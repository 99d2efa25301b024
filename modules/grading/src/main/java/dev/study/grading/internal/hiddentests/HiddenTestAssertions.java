package dev.study.grading.internal.hiddentests;

import dev.study.grading.internal.assertion.AssertionEnvironment;
import dev.study.grading.internal.assertion.BuiltInAssertions;
import dev.study.grading.internal.assertion.GraderKindRegistry;

/** Adds the assertion {@code tests}. */
public final class HiddenTestAssertions implements BuiltInAssertions {
    @Override
    public GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services) {
        return kinds.with(TestsAssertion.kind(services.environment(), services.studyFolder()));
    }
}
