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
    /** Every pair, the earlier arm as the baseline. */
    public static List<ArmPair> all(List<ScoreBounds> arms) {
        List<ArmPair> pairs = new ArrayList<>();
        for (int baseline = 0; baseline < arms.size(); baseline++) {
            for (int arm = baseline + 1; arm < arms.size(); arm++) {
                pairs.add(of(baseline, arm, arms.get(baseline), arms.get(arm)));
            }
        }
        return adjusted(pairs);
    }

    /** A pair on its own, with nothing to adjust for. */
    public static ArmPair of(int baseline, int arm, ScoreBounds ofBaseline, ScoreBounds ofArm) {
        var contrast = new ArmDifference(ofBaseline, ofArm);
        double p = contrast.p();
        return new ArmPair(baseline, arm, contrast, p, p);
    }

    /** The same pairs, each adjusted for all of them. */
    public static List<ArmPair> adjusted(List<ArmPair> family) {
        List<ArmPair> pairs = new ArrayList<>(family);
        List<Integer> smallestFirst = IntStream.range(0, pairs.size())
                .boxed()
                .sorted(Comparator.comparingDouble(index -> pairs.get(index).p))
                .toList();
        double adjusted = 0;
        int remaining = pairs.size();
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
