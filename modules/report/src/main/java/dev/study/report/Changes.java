package dev.study.report;

import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What changed from one result to another. Its JSON form is what {@code study compare} prints.
 *
 * @param comparisons each later arm less its earlier one, which is named {@code baseline/ARM}
 * @param flips for each pair of arms in turn, in the order of the later result's scenarios
 */
public record Changes(Overlap overlap, List<Comparison> comparisons, List<Flip> flips) {
    /** A criterion whose verdicts on a scenario are not as they were. */
    public record Flip(
            String arm, String scenario, String criterion, Direction direction, Counts before, Counts after) {}

    /** The verdicts of a scenario's repetitions. */
    public record Counts(int achieved, int unsuccessful, int unknown) {
        public int total() {
            return achieved + unsuccessful + unknown;
        }
    }

    /** Which way a flip went. */
    public enum Direction {
        REGRESSED,
        IMPROVED,
        /** Unknowns came or went, and leave it open. */
        UNKNOWN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Compares the arms that have the same name, or the only arm of each. */
    public static Changes between(Result before, Grading ofBefore, Result after, Grading ofAfter) {
        return between(before, ofBefore, after, ofAfter, Map.of());
    }

    /** {@code arms} gives, for each arm of {@code after} to compare, the arm of {@code before} to set it against. */
    public static Changes between(
            Result before, Grading ofBefore, Result after, Grading ofAfter, Map<String, String> arms) {
        GradedResult earlier = GradedResult.of(before, ofBefore);
        GradedResult later = GradedResult.of(after, ofAfter);
        var pairing = new PairedResults(earlier, later);
        String both = before.path() + " and " + after.path();
        if (pairing.match().paired == 0) {
            throw StudyException.config(
                    both + " have no scenario in common: " + pairing.match().advice());
        }
        List<ComparableArms> comparables = new ArrayList<>();
        List<Flip> flips = new ArrayList<>();
        (arms.isEmpty() ? alike(earlier, later, both) : arms).forEach((arm, was) -> {
            earlier.requireArm(was);
            later.requireArm(arm);
            List<PairedResults.Cell> cells = pairing.cells(was, arm);
            comparables.add(pairing.comparableArms(
                            cells,
                            was,
                            arm,
                            null,
                            later.level(arm),
                            later.lastStage(arm) < later.stages().looks())
                    .orElseThrow(() -> StudyException.config(both + " were graded on no criterion in common"
                            + "\n  fix: grade both by one rubric, with study grade RESULT --rubric FILE")));
            for (PairedResults.Cell cell :
                    cells.stream().filter(pairing::decides).toList()) {
                Counts from = cell.before().counts();
                Counts to = cell.after().counts();
                String scenario = later.scenarios().get(cell.scenario()).id();
                direction(from, to)
                        .ifPresent(way -> flips.add(new Flip(arm, scenario, cell.criterion(), way, from, to)));
            }
        });
        List<Comparison> comparisons = ComparableArms.asOneFamily(comparables).stream()
                .flatMap(List::stream)
                .toList();
        return new Changes(pairing.overlap(), comparisons, List.copyOf(flips));
    }

    private static Map<String, String> alike(GradedResult earlier, GradedResult later, String both) {
        if (earlier.arms().size() == 1 && later.arms().size() == 1) {
            return Map.of(later.arms().get(0), earlier.arms().get(0));
        }
        Map<String, String> arms = new LinkedHashMap<>();
        later.arms().stream().filter(earlier.arms()::contains).forEach(arm -> arms.put(arm, arm));
        if (arms.isEmpty()) {
            throw StudyException.config(both + " have no arm of the same name\n  fix: name one of each, as in --arms "
                    + ShellQuoting.quote(earlier.arms().get(0)) + " "
                    + ShellQuoting.quote(later.arms().get(0)));
        }
        return arms;
    }

    /** Shares are compared, since the two may differ in their repetitions. */
    private static Optional<Direction> direction(Counts from, Counts to) {
        long leastBefore = (long) from.achieved() * to.total();
        long mostBefore = leastBefore + (long) from.unknown() * to.total();
        long leastAfter = (long) to.achieved() * from.total();
        long mostAfter = leastAfter + (long) to.unknown() * from.total();
        if (leastBefore == leastAfter && mostBefore == mostAfter) {
            return Optional.empty();
        }
        return Optional.of(
                mostAfter < leastBefore
                        ? Direction.REGRESSED
                        : leastAfter > mostBefore ? Direction.IMPROVED : Direction.UNKNOWN);
    }
}
