package dev.study.core.internal.series;

import dev.study.core.Goal;
import dev.study.core.Observation;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Gives one trial its goals, one at a time. {@code done} holds the outcomes of those that it has given. */
interface GoalSource {

    /** Nothing when the trial has done them all. */
    Optional<Goal> next(List<Observation> done);

    /** The goals that a failure kept from running. */
    List<Goal> left(List<Observation> done);

    /** Runs {@code check} once the running {@code goal} is known to be the last, and never if it is not. */
    void ifLast(String goal, Runnable check);

    /** What was said before the running goal, if a simulated user is talking. */
    default Optional<JsonNode> history() {
        return Optional.empty();
    }

    default void close() {}

    /** The goals of a scenario, and no others. */
    record Declared(List<Goal> goals) implements GoalSource {

        @Override
        public Optional<Goal> next(List<Observation> done) {
            return left(done).stream().findFirst();
        }

        @Override
        public List<Goal> left(List<Observation> done) {
            return goals.subList(done.size(), goals.size());
        }

        @Override
        public void ifLast(String goal, Runnable check) {
            if (goals.get(goals.size() - 1).id().equals(goal)) {
                check.run();
            }
        }
    }
}
