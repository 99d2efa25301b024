package dev.study.cli;

import dev.study.process.internal.sandbox.SandboxPreflight;
import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** With {@code @ExtendWith}, skips tests where no sandbox starts. Under {@code CI=true} they run, and fail. */
final class NeedsSandbox implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Optional<String> problem = SandboxPreflight.problem(true).filter(why -> !"true".equals(System.getenv("CI")));
        problem.ifPresent(why -> System.err.println("Skipping " + context.getDisplayName() + ": " + why));
        return problem.map(ConditionEvaluationResult::disabled)
                .orElse(ConditionEvaluationResult.enabled("a sandbox starts, or must"));
    }
}
