package dev.study.grading.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.grading.internal.store.JsonLinesFile;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What judges and the evaluator's agents may spend on a result. Each series limit that the study sets covers them as
 * well as the trials, unless {@code judging.bounds.series} sets that limit for them.
 */
public final class GradingBudget {
    private static final long ANY = Long.MAX_VALUE;
    private static final Limits NOTHING = new Limits(0, 0, 0, 0, BigDecimal.ZERO);

    /** Those of the study's limits that cover grading too. */
    private final Limits shared;

    private final Limits own;

    /** Both have been checked. */
    public GradingBudget(Node study, Node rubric) {
        Node ofJudging = rubric.get("judging").get("bounds").get("series");
        Node ofStudy = study.get("bounds").get("series");
        for (String quantity : ofJudging.members().keySet()) {
            ofStudy = ofJudging.has(quantity) && ofStudy.has(quantity) ? ofStudy.without(quantity) : ofStudy;
        }
        shared = written(ofStudy);
        own = written(ofJudging);
    }

    private static Limits written(Node series) {
        return new Limits(
                series.get("duration").duration(ANY),
                series.get("calls").count(0, ANY, ANY),
                series.get("tokens").count(0, ANY, ANY),
                series.get("bytes").count(0, ANY, ANY),
                series.get("usd").decimal().orElse(null));
    }

    /** The most that there can be to spend. */
    public Limits most() {
        return own.within(shared);
    }

    /** What is left for the evaluator's agents. */
    public Limits left(Result result) {
        try (var judgings = new StoredJudgings(result.path())) {
            return left(result, judgings.all(), judgings.all());
        }
    }

    /**
     * @param judgings all that count against the study's limits
     * @param tries those that count against {@code judging.bounds}
     */
    Limits left(Result result, List<Result> judgings, List<Result> tries) {
        Limits byAgents = spentByAgents(result);
        Limits ofStudy = shared.equals(Limits.NONE)
                ? shared
                : shared.minus(spent(List.of(result)).plus(spent(judgings)).plus(byAgents));
        return own.minus(spent(tries).plus(byAgents)).within(ofStudy);
    }

    /** What grading has used so far of the limits that it shares with the trials. */
    public Limits spentOfSeries(Result result) {
        if (shared.equals(Limits.NONE)) {
            return NOTHING;
        }
        try (var judgings = new StoredJudgings(result.path())) {
            Limits used = spent(judgings.all()).plus(spentByAgents(result));
            return new Limits(
                    shared.duration() == ANY ? 0 : used.duration(),
                    shared.calls() == ANY ? 0 : used.calls(),
                    shared.tokens() == ANY ? 0 : used.tokens(),
                    shared.bytes() == ANY ? 0 : used.bytes(),
                    shared.usd() == null ? BigDecimal.ZERO : used.usd());
        }
    }

    /** What the meters of these results counted, and how long they ran. */
    static Limits spent(List<Result> results) {
        return used(results.stream().mapToLong(Result::elapsed).sum(), StoredJudgings.spent(results));
    }

    /** Stores what the evaluator's agents used, so that judges and later gradings count it. */
    public static Limits chargeAgents(Result result, long millis, Amount amount) {
        Path file = ofAgents(result);
        Limits used = used(millis, amount);
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            try (var lines = new JsonLinesFile(file)) {
                lines.add(used);
            }
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write " + file + ": " + Text.reason(e));
        }
        return used;
    }

    private static Limits spentByAgents(Result result) {
        List<Limits> charges = new ArrayList<>();
        if (Files.exists(ofAgents(result))) {
            JsonLinesFile.read(ofAgents(result), Limits.class, charges::add);
        }
        return charges.stream().reduce(NOTHING, Limits::plus);
    }

    private static Path ofAgents(Result result) {
        return result.path().resolve("judgings").resolve("agents.jsonl");
    }

    private static Limits used(long millis, Amount amount) {
        return new Limits(millis, amount.calls(), amount.tokens(), amount.bytes(), amount.usd());
    }
}
