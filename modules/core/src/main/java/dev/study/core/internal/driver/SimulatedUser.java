package dev.study.core.internal.driver;

import dev.study.core.FailureException;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.spi.Node;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A study's {@code user}, who writes each next goal of a trial. One serves all the trials, several at once. */
public interface SimulatedUser extends ArmIdentity, ScenarioCheck {

    String KEY = "user";

    /** The id of a conversation's goal, counted from 1. */
    static String turn(int number) {
        return "turn-" + number;
    }

    /** Whether a scenario is the start of a conversation with one. */
    static boolean talksIn(Scenario scenario) {
        return scenario.goals().get(0).id().equals(turn(1));
    }

    /** Notes a mistake unless one of the templates that make an arm's request has the goal's input in it. */
    static void requireHeard(Node request, List<FieldTemplate> templates) {
        if (templates.stream().noneMatch(template -> template.fields().contains("input"))) {
            request.problem(
                    "this has no {{input}}, so the arm would never hear the user",
                    "put {{input}} where each turn goes");
        }
    }

    /** The most goals that a conversation has, the first included. */
    int turns();

    boolean prefersOneAtATime();

    /** As {@link Driver#start}. */
    void start(Driver.RunContext run);

    Session open(ModelCallContext calls, JsonNode row);

    /** As {@link Driver#finish}. */
    void finish();

    /** The user of one trial. Its methods throw {@link FailureException} to fail that trial. */
    interface Session extends AutoCloseable {

        /** What it says after a {@link ConversationHistory}, or nothing when it has had enough. */
        Optional<String> next(JsonNode history);

        /** Called when the conversation has ended with no failure. */
        void done();

        @Override
        void close();
    }
}
