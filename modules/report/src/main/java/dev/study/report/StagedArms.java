package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.core.Look;
import dev.study.core.result.Stages;
import dev.study.core.result.Until;
import dev.study.report.internal.stats.ArmDifference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says on which scenarios, and at which level, each arm is scored and each pair compared. That is all of them at the
 * usual level, unless the study has looks. Arms are positions from 0.
 */
final class StagedArms {

    private final List<String> arms;
    private final Stages stages;
    private final @Nullable Until until;
    private final ReportingRules rules;
    private final Map<List<String>, Integer> settledAt = new HashMap<>();

    StagedArms(List<String> arms, Stages stages, @Nullable Until until, ReportingRules rules) {
        this.arms = arms;
        this.stages = stages;
        this.until = until;
        this.rules = rules;
        for (int stage = 0; stage < stages.taken().size(); stage++) {
            for (Look.SettledPair pair : stages.taken().get(stage).settled()) {
                settledAt.put(List.of(pair.baseline(), pair.arm()), stage);
            }
        }
    }

    List<String> names() {
        return arms;
    }

    Stages stages() {
        return stages;
    }

    int pairs() {
        return arms.size() * (arms.size() - 1) / 2;
    }

    int lastStage(int arm) {
        return stages.lastStage(arm + 1);
    }

    /** The stage whose look settled a pair, or else the last that both arms ran. */
    int lastStage(int baseline, int arm) {
        return settledAt.getOrDefault(
                List.of(arms.get(baseline), arms.get(arm)), Math.min(lastStage(baseline), lastStage(arm)));
    }

    boolean isLook(int stage) {
        return stage < stages.looks();
    }

    /** The level of each of so many tests at the end of a stage. After the last, Holm's adjustment shares it out. */
    double level(int stage, int tests) {
        return isLook(stage)
                ? ArmDifference.LEVEL_OF_LOOKS / ((double) stages.looks() * tests)
                : ArmDifference.levelAt(stages, stage);
    }

    /** The scenarios up to the end of a stage, for scoring the arms that ran them. */
    ScoreMatrix forScores(ScoreMatrix matrix, int stage) {
        return matrix.upTo(stage, ArmDifference.levelAt(stages, stage));
    }

    /** Each arm's score on the scenarios that it ran. */
    List<Score> scores(ScoreMatrix matrix) {
        Map<Integer, List<Score>> byStage = new HashMap<>();
        return IntStream.range(0, arms.size())
                .mapToObj(arm -> byStage.computeIfAbsent(
                                lastStage(arm),
                                stage -> forScores(matrix, stage).scores())
                        .get(arm))
                .toList();
    }

    /** The comparisons in each matrix, adjusted for those of all. */
    List<List<Comparison>> comparisons(List<ScoreMatrix> family, @Nullable String reuseCommand) {
        if (until == null) {
            return ComparableArms.asOneFamily(family.stream()
                    .map(matrix -> matrix.comparableArms(reuseCommand))
                    .toList());
        }
        int declared = family.size() * pairs();
        List<List<@Nullable Comparison>> atLooks = new ArrayList<>();
        List<ComparableArms> open = new ArrayList<>();
        int winners = 0;
        for (ScoreMatrix matrix : family) {
            Map<Integer, ComparableArms> byStage = new HashMap<>();
            List<@Nullable Comparison> found = new ArrayList<>();
            for (int baseline = 0; baseline < arms.size(); baseline++) {
                for (int arm = baseline + 1; arm < arms.size(); arm++) {
                    int stage = lastStage(baseline, arm);
                    ComparableArms pair = byStage.computeIfAbsent(
                                    stage, last -> comparable(matrix, last, declared, reuseCommand))
                            .only(baseline, arm);
                    Comparison early = isLook(stage) ? pair.comparisons().get(0) : null;
                    found.add(early);
                    if (early == null) {
                        open.add(pair);
                    } else if (early.verdict().hasWinner()) {
                        winners++;
                    }
                }
            }
            atLooks.add(found);
        }
        // In Holm's order the winners at looks come first, and the other pairs that ended there come last.
        Iterator<List<Comparison>> atEnd =
                ComparableArms.asOneFamily(open, declared - winners).iterator();
        return atLooks.stream()
                .map(found -> found.stream()
                        .map(early -> early != null ? early : atEnd.next().get(0))
                        .toList())
                .toList();
    }

    /** The arms as they stood at the end of a stage, when so many pairs are tested. */
    ComparableArms comparable(ScoreMatrix matrix, int stage, int tests, @Nullable String reuseCommand) {
        ComparableArms comparable = matrix.upTo(stage, level(stage, tests)).comparableArms(reuseCommand);
        // The margin is in the units of the whole score.
        return until != null && until.margin() != null && Objects.equals(comparable.scale(), rules.scale(null))
                ? comparable.equivalentWithin(requireNonNull(until.margin()).doubleValue())
                : comparable;
    }
}
