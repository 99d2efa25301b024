package dev.study.evaluator.internal.assertion;

import dev.study.grading.internal.assertion.AssertionEnvironment;
import dev.study.grading.internal.assertion.BuiltInAssertions;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import java.util.function.Supplier;

/** Adds the assertion {@code evaluate}. */
public final class EvaluatorAssertions implements BuiltInAssertions {
    /** What the assertion needs of a grading. {@code instrument} gives the digest of Study's own code. */
    public record EvaluatorServices(EvaluateAssertionBudget spending, Supplier<String> instrument) {}

    @Override
    public int rank() {
        return 1;
    }

    @Override
    public GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services) {
        return kinds.with(EvaluateAssertion.kind(services));
    }
}
