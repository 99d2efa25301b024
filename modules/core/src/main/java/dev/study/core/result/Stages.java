package dev.study.core.result;

import dev.study.core.Look;
import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.ScenarioSampler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A study's scenarios in the stages that its looks divide them into, and how far each arm got. Stages count from 0.
 * Each ends with a look, except the last, so a study without looks has one.
 */
public final class Stages {
    private static final int FIRST_LOOK = 20;

    private final List<String> arms;
    /** By scenario ordinal. Empty when there is one stage. */
    private final byte[] stageOf;
    /** By stage, how many scenarios there are up to its end. */
    private final List<Integer> sizes;

    private final List<Look> taken;
    private final int[] lastStage;

    private Stages(List<String> arms, byte[] stageOf, List<Integer> sizes, List<Look> taken) {
        this.arms = arms;
        this.stageOf = stageOf;
        this.sizes = sizes;
        this.taken = taken;
        lastStage = new int[arms.size()];
        Arrays.fill(lastStage, looks());
        for (int stage = 0; stage < taken.size(); stage++) {
            Look look = taken.get(stage);
            if (stage == looks() || look.scenarios() != sizes.get(stage) || !arms.containsAll(look.stopped())) {
                throw new IllegalArgumentException("look " + (stage + 1) + " is not one that the study planned");
            }
            for (String arm : look.stopped()) {
                lastStage[arms.indexOf(arm)] = stage;
            }
        }
    }

    /** Those of a study, before any look is taken. */
    public static Stages of(Manifest.Definition study, Function<TrialId, Scenario> scenarios) {
        List<String> arms = study.arms().stream().map(Manifest.Arm::name).toList();
        return study.until() == null
                ? new Stages(arms, new byte[0], List.of(study.scenarios()), List.of())
                : withLooks(arms, study.scenarios(), scenarios);
    }

    /**
     * Puts the units, which are scenarios or whole clusters, in the seeded order of a sample. Each look sees half as
     * many again as the one before, as long as a quarter as many remain.
     */
    public static Stages withLooks(List<String> arms, int count, Function<TrialId, Scenario> scenarios) {
        record Unit(boolean cluster, String name) {}
        Map<Unit, List<Integer>> members = new LinkedHashMap<>();
        for (int ordinal = 1; ordinal <= count; ordinal++) {
            Scenario scenario = scenarios.apply(new TrialId(1, ordinal, 1));
            String cluster = scenario.cluster();
            members.computeIfAbsent(
                            cluster == null ? new Unit(false, scenario.id()) : new Unit(true, cluster),
                            unit -> new ArrayList<>(1))
                    .add(ordinal);
        }
        List<Unit> units = List.copyOf(members.keySet());
        List<List<Integer>> ordinals = List.copyOf(members.values());
        int[] order = ScenarioSampler.order(units.stream().map(Unit::name).toList());
        // Small clusters cannot speak for a large one that has yet to run, so no look sees more units than all are
        // worth.
        long squares = ordinals.stream()
                .mapToLong(unit -> (long) unit.size() * unit.size())
                .sum();
        double effective = (double) count * count / squares;
        byte[] stageOf = new byte[count + 1];
        List<Integer> sizes = new ArrayList<>();
        int seen = 0;
        int nextLook = FIRST_LOOK;
        for (int place = 1; place <= order.length; place++) {
            for (int ordinal : ordinals.get(order[place - 1])) {
                stageOf[ordinal] = (byte) sizes.size();
                seen++;
            }
            if (place == nextLook && 5L * place <= 4L * order.length && place <= effective) {
                sizes.add(seen);
                nextLook = (3 * place + 1) / 2;
            }
        }
        sizes.add(count);
        return new Stages(arms, stageOf, List.copyOf(sizes), List.of());
    }

    /** The same, once these further looks have been taken. */
    public Stages after(List<Look> looks) {
        return new Stages(
                arms,
                stageOf,
                sizes,
                Stream.concat(taken.stream(), looks.stream()).toList());
    }

    /** How many looks were planned, which is also the number of the last stage. */
    public int looks() {
        return sizes.size() - 1;
    }

    /** The looks so far. Their count is the number of the stage that the run is in. */
    public List<Look> taken() {
        return taken;
    }

    /** Whether the stage that the run is in ends with a look, for which some arm is still running. */
    public boolean awaitsLook() {
        return taken.size() < looks() && Arrays.stream(lastStage).anyMatch(last -> last == looks());
    }

    /** The stage of the scenario with this ordinal. */
    public int stageOf(int scenario) {
        return stageOf.length == 0 ? 0 : stageOf[scenario];
    }

    /** How many scenarios there are up to the end of a stage. */
    public int scenarios(int stage) {
        return sizes.get(stage);
    }

    /** The stage after which an arm stopped, or else the last. {@code arm} is a position from 1. */
    public int lastStage(int arm) {
        return lastStage[arm - 1];
    }

    /** False for a trial that a look made needless. It never runs, and has no row. */
    public boolean needs(TrialId trial) {
        return stageOf(trial.scenario()) <= lastStage(trial.arm());
    }

    /** Whether a trial is needed, and lies before the next look. */
    public boolean reached(TrialId trial) {
        return needs(trial) && stageOf(trial.scenario()) <= taken.size();
    }
}
