package dev.study.core.internal.series;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Scenario;
import dev.study.core.internal.driver.ConversationHistory;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A scenario's one goal, and then those that a simulated user writes. It writes the first too, if that is blank. */
final class SimulatedConversation implements GoalSource {

    private final SimulatedUser user;
    private final Scenario scenario;
    private final ModelCallContext calls;
    private final List<Goal> given = new ArrayList<>();
    private final List<Runnable> ifLast = new ArrayList<>();
    private JsonNode history = Json.array();
    private SimulatedUser.@Nullable Session session;
    private boolean ended;

    SimulatedConversation(SimulatedUser user, Scenario scenario, ModelCallContext calls) {
        this.user = user;
        this.scenario = scenario;
        this.calls = calls;
    }

    @Override
    public Optional<Goal> next(List<Observation> done) {
        // Before the first goal, since getting a provider ready may unload the arm's model too.
        if (session == null) {
            session = user.open(calls, scenario.row());
        }
        history = ConversationHistory.of(given, done);
        Optional<Goal> next = following(session);
        if (next.isPresent()) {
            given.add(next.get());
        } else {
            ifLast.forEach(Runnable::run);
            session.done();
            ended = true;
        }
        ifLast.clear();
        return next;
    }

    private Optional<Goal> following(SimulatedUser.Session talking) {
        if (!given.isEmpty()) {
            return given.size() < user.turns() ? talking.next(history).map(this::turn) : Optional.empty();
        }
        Goal declared = scenario.goals().get(0);
        if (!Json.text(declared.input()).isBlank()) {
            return Optional.of(declared);
        }
        return Optional.of(turn(talking.next(history)
                .orElseThrow(() -> calls.fail(Failure.of(Cause.CONTENT, "it stopped before its first turn")))));
    }

    private Goal turn(String text) {
        return new Goal(SimulatedUser.turn(given.size() + 1), StringNode.valueOf(text));
    }

    /** A conversation that was cut off between turns ends in one that never ran, so its last answer is not graded. */
    @Override
    public List<Goal> left(List<Observation> done) {
        if (done.isEmpty()) {
            return scenario.goals();
        }
        return ended || !done.get(done.size() - 1).completed() ? List.of() : List.of(turn(""));
    }

    @Override
    public void ifLast(String goal, Runnable check) {
        ifLast.add(check);
    }

    @Override
    public Optional<JsonNode> history() {
        return Optional.of(history);
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
    }
}
