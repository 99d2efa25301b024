package dev.study.report;

import dev.study.core.Look;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.Stages;
import dev.study.core.result.Until;
import dev.study.grading.Grading;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tries the rules for stopping on a run that had none, to find one that would have saved half its trials. */
final class MissedStop {
    /** Past this many a report tests only some pairs, and trying them all would slow it. */
    private static final int MOST_ARMS = 50;

    private MissedStop() {}

    static Optional<EarlyStop> of(Report report, Result result, Grading grading, Baseline baseline) {
        Manifest.Definition study = result.manifest().definition();
        List<Until.Rule> rules =
                study.until() != null || study.arms().size() > MOST_ARMS ? List.of() : worthTrying(report);
        if (rules.isEmpty()) {
            return Optional.empty();
        }
        Stages planned = Stages.withLooks(
                study.arms().stream().map(Manifest.Arm::name).toList(), study.scenarios(), result::scenario);
        if (planned.looks() == 0) {
            return Optional.empty();
        }
        LookRule tally = LookRule.of(result, grading, baseline, planned);
        int all = study.schedule().size();
        for (Until.Rule rule : rules) {
            Stages end = planned;
            while (end.awaitsLook() && 2L * trials(study, end) <= all) {
                end = end.after(List.of(tally.next(new Until(rule, null), end)));
            }
            int ran = trials(study, end);
            if (2L * ran <= all && agrees(end.taken(), report)) {
                return Optional.of(new EarlyStop(rule, null, all, ran, all - ran, null, end.taken()));
            }
        }
        return Optional.empty();
    }

    /** Under {@code decided} the arms of an undecided pair run to the end. Of two arms, {@code best} is the same rule. */
    private static List<Until.Rule> worthTrying(Report report) {
        int arms = report.scores().size();
        List<Until.Rule> rules = new ArrayList<>();
        if (report.comparisons().stream().anyMatch(pair -> pair.verdict().hasWinner())) {
            long undecided = report.comparisons().stream()
                    .filter(pair -> !pair.verdict().hasWinner())
                    .flatMap(pair -> Stream.of(pair.baseline(), pair.arm()))
                    .distinct()
                    .count();
            if (2 * undecided < arms) {
                rules.add(Until.Rule.DECIDED);
            }
            if (arms > 2) {
                rules.add(Until.Rule.BEST);
            }
        }
        if (report.gateOutcome()
                .filter(outcome -> outcome != GateResult.Outcome.UNDECIDED)
                .isPresent()) {
            rules.add(Until.Rule.GATES);
        }
        return rules;
    }

    /** Those that have run by the end of the stage that follows the looks so far. */
    private static int trials(Manifest.Definition study, Stages stages) {
        return study.repetitions()
                * IntStream.rangeClosed(1, study.arms().size())
                        .map(arm -> stages.scenarios(
                                Math.min(stages.lastStage(arm), stages.taken().size())))
                        .sum();
    }

    /** Whether all that the looks settle is what the whole run found. */
    private static boolean agrees(List<Look> looks, Report report) {
        Set<Look.SettledPair> found = report.comparisons().stream()
                .map(pair -> new Look.SettledPair(
                        pair.baseline(), pair.arm(), pair.verdict().toString()))
                .collect(Collectors.toSet());
        return looks.stream().allMatch(look -> found.containsAll(look.settled()))
                && looks.stream()
                        .flatMap(look -> look.gates().stream())
                        .allMatch(gate -> report.gates().get(gate.gate() - 1).outcome()
                                == GateResult.Outcome.of(gate.passed(), !gate.passed()));
    }
}
