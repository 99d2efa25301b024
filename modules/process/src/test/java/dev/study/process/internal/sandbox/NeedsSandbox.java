package dev.study.process.internal.sandbox;

import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** With {@code @ExtendWith}, skips tests where no sandbox starts. Under {@code CI=true} they run, and fail. */
public final class NeedsSandbox implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Optional<String> problem = SandboxPreflight.problem(true);
        if (problem.isEmpty() || "true".equals(System.getenv("CI"))) {
            return ConditionEvaluationResult.enabled("a sandbox starts, or must");
        }
        System.err.println("Skipping " + context.getDisplayName() + ": " + problem.get());
        return ConditionEvaluationResult.disabled(problem.get());
    }
}
