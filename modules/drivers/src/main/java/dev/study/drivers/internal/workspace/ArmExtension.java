package dev.study.drivers.internal.workspace;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Something that an arm's processes are given from outside, such as the address of a gateway. */
public interface ArmExtension {
    ArmExtension NONE = (arm, declaration) -> trial -> new TrialBinding(Map.of(), Map.of(), () -> {}, () -> {});

    /** The keys of an arm that it reads. */
    default List<String> keys() {
        return List.of();
    }

    /** The names that it fills in argv and {@code env} in place of a row's fields, such as {@code gateway}. */
    default Set<String> names() {
        return Set.of();
    }

    /** Reads its keys. Mistakes are noted on the nodes. */
    ForArm read(Node arm, StudyDeclaration declaration);

    /** What it gives one arm. Apart from {@link #open}, each method is called from the {@link Driver}'s of that name. */
    interface ForArm {
        /** Called before the trial's first process starts. Throws {@link FailureException} to fail the trial. */
        TrialBinding open(TrialContext trial);

        /** Members to add to the arm's definition. */
        default ObjectNode definition() {
            return Json.object();
        }

        default Map<String, String> pins() {
            return Map.of();
        }

        default Map<String, String> addresses() {
            return Map.of();
        }

        default Map<String, ?> host() {
            return Map.of();
        }

        default boolean prefersOneAtATime() {
            return false;
        }

        default void start(Driver.RunContext run) {}

        default void finish() {}
    }

    /**
     * What it gives one trial.
     *
     * @param environment variables for the trial's processes
     * @param values the text of each of its {@link #names()}
     * @param goalDone runs when the program has done a goal, before that goal is closed
     * @param close runs once, after the trial's last process has gone
     */
    record TrialBinding(
            Map<String, String> environment, Map<String, String> values, Runnable goalDone, Runnable close) {}
}
