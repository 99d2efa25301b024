package dev.study.report.internal.stats;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Two arms, by position from 0, compared as one of all the pairs.
 *
 * @param adjusted Holm's adjustment of {@code p}
 */
public record ArmPair(int baseline, int arm, ArmDifference contrast, double p, double adjusted) {
    /** Pairs grow with the square of the arms, so in a larger family only some are tested. */
    public static final int MOST_IN_A_WHOLE_FAMILY = 5_000;

    /** Every pair, the earlier arm as the baseline. */
    public static List<ArmPair> all(List<ScoreBounds> arms) {
        return all(arms, true);
    }

    /** Without {@code everyPair}, only those with the first or the best arm. */
    public static List<ArmPair> all(List<ScoreBounds> arms, boolean everyPair) {
        List<ArmPair> pairs = new ArrayList<>();
        int best = bestFirst(arms).get(0);
        for (int baseline = 0; baseline < arms.size(); baseline++) {
            for (int arm = baseline + 1; arm < arms.size(); arm++) {
                if (everyPair || baseline == 0 || baseline == best || arm == best) {
                    pairs.add(of(baseline, arm, arms.get(baseline), arms.get(arm)));
                }
            }
        }
        return adjusted(pairs, arms.size() * (arms.size() - 1) / 2);
    }

    /** The arms' positions, the highest sure score first. */
    public static List<Integer> bestFirst(List<ScoreBounds> arms) {
        return IntStream.range(0, arms.size())
                .boxed()
                .sorted(Comparator.comparingDouble(arm -> -arms.get(arm).low().mean()))
                .toList();
    }

    /** A pair on its own, with nothing to adjust for. */
    public static ArmPair of(int baseline, int arm, ScoreBounds ofBaseline, ScoreBounds ofArm) {
        var contrast = new ArmDifference(ofBaseline, ofArm);
        double p = contrast.p();
        return new ArmPair(baseline, arm, contrast, p, p);
    }

    /** The same pairs, adjusted for a family of {@code size}. Pairs that were not tested count too, since the best was picked from all. */
    public static List<ArmPair> adjusted(List<ArmPair> family, int size) {
        List<ArmPair> pairs = new ArrayList<>(family);
        List<Integer> smallestFirst = IntStream.range(0, pairs.size())
                .boxed()
                .sorted(Comparator.comparingDouble(index -> pairs.get(index).p))
                .toList();
        double adjusted = 0;
        int remaining = size;
        for (int index : smallestFirst) {
            ArmPair pair = pairs.get(index);
            adjusted = Math.max(adjusted, Math.min(1, pair.p * remaining--));
            pairs.set(index, new ArmPair(pair.baseline, pair.arm, pair.contrast, pair.p, adjusted));
        }
        return pairs;
    }

    /** 1 when the arm is better, -1 when it is worse, and 0 when that is undecided. */
    public int winner() {
        return contrast.winner(adjusted);
    }
}
