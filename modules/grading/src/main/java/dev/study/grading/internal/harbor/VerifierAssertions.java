package dev.study.grading.internal.harbor;

import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.harbor.TaskRewards;
import dev.study.grading.internal.assertion.AdapterAssertion;
import dev.study.grading.internal.assertion.AssertionEnvironment;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.BuiltInAssertions;
import dev.study.grading.internal.assertion.Grader;
import dev.study.grading.internal.assertion.GraderKind;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Adds the assertion {@code verifier}. */
public final class VerifierAssertions implements BuiltInAssertions {
    static final String KEY = "verifier";

    @Override
    public GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services) {
        var current = new CurrentVerifications(services);
        return kinds.with(new GraderKind(KEY, List.of(), (node, context) -> read(node, context, services, current)));
    }

    private static Grader read(
            Node assertion, AssertionReader context, AssertionEnvironment services, CurrentVerifications current) {
        JsonNode study = services.get(AdapterAssertion.Context.class).study();
        if (!study.path("dataset").has(HarborDataset.KEY)) {
            assertion.problem("only Harbor tasks have a verifier", "use dataset: {harbor: DIR}");
        }
        services.armsToRun().forEachEntry((name, arm) -> {
            if (Stream.of("command", "worker", "solution").noneMatch(arm::has)
                    && arm.path("tools").isEmpty()) {
                assertion.problem(
                        "arm " + Text.quote(name) + " cannot act in a task's container",
                        "give a model tools: [bash, edit], or run a command");
            }
        });
        context.runsProgram(current.digests());
        return new RewardGrader(assertion.get(KEY).text(TaskRewards.MAIN), current);
    }
}
