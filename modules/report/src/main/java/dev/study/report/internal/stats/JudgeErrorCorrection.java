package dev.study.report.internal.stats;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The score that people would give, estimated from a judge's labels and theirs on a random sample of the same items
 * (prediction-powered inference).
 *
 * <p>Each item counts as what the judge's label predicts, and a sampled item adds its error, scaled up to stand for the
 * items that were not drawn. These values are summed by unit like any outcomes, so the interval allows both for the
 * sample and for related items. When people have labelled every item it is the plain interval of their labels.
 */
public record JudgeErrorCorrection(NumericRange score, NumericRange interval) {
    /** Imagined errors, so that a judge who happens to agree on a few items does not seem infallible. */
    private static final double IMAGINED = 2;

    /** An item that the judge labelled. A label is 0 to 0, 1 to 1 or, when it is unknown, 0 to 1. */
    public record Item(
            int unit, NumericRange judge, @Nullable NumericRange human) {
        double guess() {
            return (judge.low() + judge.high()) / 2;
        }
    }

    private record Estimate(double score, NumericRange interval) {}

    /** {@code scores} count a person's label where there is one, and else the judge's. Some item has a person's. */
    public static JudgeErrorCorrection of(ScoreBounds scores, List<Item> items) {
        Estimate low = estimate(scores.low(), items, NumericRange::low, scores.level());
        Estimate high = estimate(scores.high(), items, NumericRange::high, scores.level());
        return new JudgeErrorCorrection(
                new NumericRange(Math.min(low.score(), high.score()), Math.max(low.score(), high.score())),
                new NumericRange(
                        Math.min(low.interval().low(), high.interval().low()),
                        Math.max(low.interval().high(), high.interval().high())));
    }

    private static Estimate estimate(
            WeightedSample scores, List<Item> items, ToDoubleFunction<NumericRange> reading, double level) {
        List<Item> sampled = items.stream().filter(item -> item.human() != null).toList();
        ToDoubleFunction<Item> truth = item -> reading.applyAsDouble(requireNonNull(item.human()));
        double meanGuess = mean(sampled, Item::guess);
        double meanTruth = mean(sampled, truth);
        double spread = mean(sampled, item -> Math.pow(item.guess() - meanGuess, 2));
        double shared = mean(sampled, item -> (item.guess() - meanGuess) * (truth.applyAsDouble(item) - meanTruth));
        // How far the judge is worth following: at 0 this is the human labels alone.
        double trust = spread == 0 ? 0 : clamp(shared / spread);

        double count = sampled.size();
        double undrawnForEach = items.size() / count - 1;
        double[] changes = new double[scores.units()];
        for (Item item : items) {
            double predicted = meanTruth + trust * (item.guess() - meanGuess);
            changes[item.unit()] += item.human() == null
                    ? predicted - reading.applyAsDouble(item.judge())
                    : undrawnForEach * (truth.applyAsDouble(item) - predicted);
        }
        WeightedSample corrected = scores.plus(changes);
        double score = clamp(corrected.mean());
        double doubt = IMAGINED * undrawnForEach * (undrawnForEach + 1) / Math.pow(scores.total(), 2);
        double shrunk = (score * count + 2) / (count + 4);
        return new Estimate(score, ScoreBounds.wilson(corrected, score, doubt / (shrunk * (1 - shrunk)), level));
    }

    private static double mean(List<Item> items, ToDoubleFunction<Item> value) {
        return items.stream().mapToDouble(value).average().orElseThrow();
    }

    /** To the range from 0 to 1. What only rounding keeps from an end is that end. */
    private static double clamp(double value) {
        return value < 1e-12 ? 0 : value > 1 - 1e-12 ? 1 : value;
    }
}
