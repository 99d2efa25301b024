package dev.study.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * With {@code @ExtendWith}, skips tests where no sandbox starts. Under {@code CI=true} they run, and fail. It asks
 * bubblewrap itself, so a fault in Study's sandbox cannot skip the tests that would show it.
 */
public final class NeedsSandbox implements ExecutionCondition {
    private static final String PROBE =
            "bwrap --unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc --dev /dev socat -V";
    private static final Optional<String> PROBLEM = "true".equals(System.getenv("CI")) ? Optional.empty() : probe();

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        PROBLEM.ifPresent(why -> System.err.println("Skipping " + context.getDisplayName() + ": " + why));
        return PROBLEM.map(ConditionEvaluationResult::disabled)
                .orElse(ConditionEvaluationResult.enabled("a sandbox starts, or must"));
    }

    private static Optional<String> probe() {
        try {
            Process bwrap = new ProcessBuilder(PROBE.split(" "))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (InputStream errors = bwrap.getErrorStream()) {
                String said = new String(errors.readAllBytes(), UTF_8).strip();
                return bwrap.onExit().join().exitValue() == 0 ? Optional.empty() : Optional.of("no sandbox: " + said);
            }
        } catch (IOException e) {
            return Optional.of("no sandbox: " + e.getMessage());
        }
    }
}
