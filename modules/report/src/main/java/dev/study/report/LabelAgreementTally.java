package dev.study.report;

import dev.study.grading.Labelled;
import dev.study.grading.Verdict;
import dev.study.report.internal.stats.JudgeErrorCorrection;
import dev.study.report.internal.stats.NumericRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a model's labels with people's, arm by arm, to give their agreement and a corrected score. */
final class LabelAgreementTally {
    private static final NumericRange YES = new NumericRange(1, 1);
    private static final NumericRange NO = new NumericRange(0, 0);
    private static final NumericRange EITHER = new NumericRange(0, 1);

    private record Item(
            int scenario, Verdict model, @Nullable Verdict human) {}

    private final List<String> arms;
    private final List<List<Item>> items = new ArrayList<>();

    /** By arm, the ratings that a model alone gave. Agreement and correction are for verdicts. */
    private final long[] rated;

    LabelAgreementTally(List<String> arms) {
        this.rated = new long[arms.size()];
        this.arms = arms;
        arms.forEach(arm -> items.add(new ArrayList<>()));
    }

    void add(Labelled labelled, boolean measure) {
        if (measure) {
            rated[labelled.trial().arm() - 1] +=
                    labelled.model() == Verdict.MEASURED && labelled.human() == null ? 1 : 0;
        } else if (labelled.model() != null) {
            items.get(labelled.trial().arm() - 1)
                    .add(new Item(labelled.trial().scenario(), labelled.model(), labelled.human()));
        }
    }

    List<Agreement> agreement() {
        return IntStream.range(0, arms.size())
                .filter(arm -> checked(arm) > 0)
                .mapToObj(this::agreement)
                .toList();
    }

    private Agreement agreement(int arm) {
        long bothYes = count(arm, Verdict.ACHIEVED, Verdict.ACHIEVED);
        long bothNo = count(arm, Verdict.UNSUCCESSFUL, Verdict.UNSUCCESSFUL);
        long lenient = count(arm, Verdict.ACHIEVED, Verdict.UNSUCCESSFUL);
        long harsh = count(arm, Verdict.UNSUCCESSFUL, Verdict.ACHIEVED);
        long decided = bothYes + bothNo + lenient + harsh;
        return new Agreement(
                arms.get(arm),
                decided,
                checked(arm) - decided,
                ratio(bothYes + bothNo, decided),
                ratio(
                        2 * (bothYes * bothNo - lenient * harsh),
                        (bothYes + lenient) * (lenient + bothNo) + (bothYes + harsh) * (harsh + bothNo)),
                ratio(bothYes, bothYes + harsh),
                ratio(bothNo, bothNo + lenient));
    }

    private static @Nullable Double ratio(long part, long whole) {
        return whole == 0 ? null : (double) part / whole;
    }

    private long count(int arm, Verdict model, @Nullable Verdict human) {
        return items.get(arm).stream()
                .filter(item -> item.model() == model && item.human() == human)
                .count();
    }

    private long checked(int arm) {
        return items.get(arm).stream().filter(item -> item.human() != null).count();
    }

    /** {@code whole} holds every judgment as the labels decided it. */
    List<Judged> judged(ScoreMatrix whole, StagedArms staged, boolean random) {
        return IntStream.range(0, arms.size())
                .filter(arm -> !items.get(arm).isEmpty() || rated[arm] > 0)
                .mapToObj(arm -> new Judged(
                        arms.get(arm),
                        count(arm, Verdict.ACHIEVED, null) + count(arm, Verdict.UNSUCCESSFUL, null) + rated[arm],
                        checked(arm),
                        random,
                        random && checked(arm) > 0
                                ? corrected(arm, staged.forScores(whole, staged.lastStage(arm)))
                                : null))
                .toList();
    }

    private Judged.Corrected corrected(int arm, ScoreMatrix whole) {
        IntUnaryOperator position = whole.unitPositions();
        JudgeErrorCorrection found = JudgeErrorCorrection.of(
                whole.scoreBounds().get(arm),
                items.get(arm).stream()
                        .map(item -> new JudgeErrorCorrection.Item(
                                position.applyAsInt(item.scenario()),
                                range(item.model()),
                                item.human() == null ? null : range(item.human())))
                        .toList());
        return new Judged.Corrected(found.score().low(), found.score().high(), Interval.of(found.interval()));
    }

    private static NumericRange range(Verdict verdict) {
        return switch (verdict) {
            case ACHIEVED -> YES;
            case UNSUCCESSFUL -> NO;
            case UNKNOWN, MEASURED -> EITHER;
        };
    }
}
