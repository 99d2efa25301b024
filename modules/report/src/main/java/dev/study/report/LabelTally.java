package dev.study.report;

import dev.study.grading.Labelled;
import dev.study.grading.Verdict;
import dev.study.report.internal.stats.Correction;
import dev.study.report.internal.stats.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets a model's labels beside people's, arm by arm. */
final class LabelTally {
    private static final Range YES = new Range(1, 1);
    private static final Range NO = new Range(0, 0);
    private static final Range EITHER = new Range(0, 1);

    private record Item(
            int scenario, Verdict model, @Nullable Verdict human) {}

    private final List<String> arms;
    private final List<List<Item>> items = new ArrayList<>();

    LabelTally(List<String> arms) {
        this.arms = arms;
        arms.forEach(arm -> items.add(new ArrayList<>()));
    }

    void add(Labelled labelled) {
        if (labelled.model() != null) {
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
    List<Judged> judged(Sheet whole, boolean random) {
        return IntStream.range(0, arms.size())
                .filter(arm -> !items.get(arm).isEmpty())
                .mapToObj(arm -> new Judged(
                        arms.get(arm),
                        count(arm, Verdict.ACHIEVED, null) + count(arm, Verdict.UNSUCCESSFUL, null),
                        checked(arm),
                        random,
                        random && checked(arm) > 0 ? corrected(arm, whole) : null))
                .toList();
    }

    private Judged.Corrected corrected(int arm, Sheet whole) {
        IntUnaryOperator position = whole.unitPositions();
        Correction found = Correction.of(
                whole.readings().get(arm),
                items.get(arm).stream()
                        .map(item -> new Correction.Item(
                                position.applyAsInt(item.scenario()),
                                range(item.model()),
                                item.human() == null ? null : range(item.human())))
                        .toList());
        return new Judged.Corrected(found.score().low(), found.score().high(), Interval.of(found.interval()));
    }

    private static Range range(Verdict verdict) {
        return switch (verdict) {
            case ACHIEVED -> YES;
            case UNSUCCESSFUL -> NO;
            case UNKNOWN -> EITHER;
        };
    }
}
