package dev.study.report.internal;

import dev.study.report.Comparison;
import dev.study.report.Factor;
import dev.study.report.Metrics;
import dev.study.report.Rank;
import dev.study.report.Repetition;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a report for people that say how the arms did. */
final class ScoreSections {
    /** Past this many criteria or clusters a table is no longer read; the JSON has them all. */
    private static final int MAX_GROUPS = 20;

    /** Pairs grow with the square of the arms. Those with the first arm come first. */
    private static final int MAX_PAIRS = 50;

    /** With more arms, a report ranks them and lists only the pairs with the first. */
    private static final int MAX_UNRANKED = 3;

    private static final int MAX_SLICES = 100;
    private static final String RECORD = "wins/ties/losses";

    private ScoreSections() {}

    /** A score, under the criterion or cluster that it belongs to. */
    private record Row(String group, Score score, @Nullable Comparison standing) {
        String shown(Function<Comparison, String> cell) {
            return standing == null || standing.scenarios() == 0 ? "" : cell.apply(standing);
        }

        boolean staged() {
            return score.level() != null;
        }

        String interval() {
            return score.total() == 0
                    ? ""
                    : NumberText.scores(
                            score.scale(),
                            score.interval().low(),
                            score.interval().high());
        }

        long measured() {
            return score.total() - score.achieved() - score.unsuccessful() - score.unknown();
        }
    }

    /** The first comparisons are those with the first arm, in declared order. */
    private static Stream<Row> rows(String group, List<Score> scores, List<Comparison> comparisons) {
        return IntStream.range(0, scores.size())
                .mapToObj(arm -> new Row(group, scores.get(arm), arm == 0 ? null : comparisons.get(arm - 1)));
    }

    static DocumentSection scores(Report report) {
        List<Row> rows =
                report.scores().stream().map(score -> new Row("", score, null)).toList();
        int clusters = report.metrics().clusters().size();
        List<Note> notes = new ArrayList<>();
        if (report.measure() != null) {
            notes.add(new Note("The score is the mean of " + report.measure() + ", on a scale of "
                    + report.scores().get(0).scale() + "."));
        }
        if (joinsJudgments(report)) {
            notes.add(new Note("A goal counts once, and is achieved only when all its criteria are."));
        }
        if (clusters > 0) {
            notes.add(new Note("Intervals and comparisons rest on " + Text.count(clusters, "cluster")
                    + " of related scenarios; more scenarios help most in new clusters."));
        }
        return rows.size() > MAX_UNRANKED
                ? ranking(report, rows, notes)
                : new DocumentSection(
                                "Scores", withScore(DocumentTable.of(rows)).build(), notes)
                        .with(ChartLayout.scores(report.scores()));
    }

    private static DocumentSection ranking(Report report, List<Row> declared, List<Note> notes) {
        Map<String, Row> rows =
                declared.stream().collect(Collectors.toMap(row -> row.score().arm(), row -> row));
        Map<String, Rank> ranks = report.ranking().stream().collect(Collectors.toMap(Rank::arm, rank -> rank));
        Function<Row, Rank> rank =
                row -> Objects.requireNonNull(ranks.get(row.score().arm()));
        List<Row> ranked = report.ranking().stream()
                .map(place -> Objects.requireNonNull(rows.get(place.arm())))
                .toList();
        String best = report.ranking().get(0).arm();
        DocumentTable table = withScore(DocumentTable.of(ranked)
                        .count("rank", row -> rank.apply(row).rank()))
                .text(
                        "against the best",
                        row -> row.score().arm().equals(best)
                                ? ""
                                : rank.apply(row).behind() ? "worse" : "cannot be told")
                .build();
        return new DocumentSection("Ranking", table, notes)
                .with(ChartLayout.scores(ranked.stream().map(Row::score).toList()));
    }

    static DocumentSection comparisons(Report report) {
        int arms = report.scores().size();
        return comparisons(report.comparisons(), arms > MAX_UNRANKED ? Math.min(arms - 1, MAX_PAIRS) : MAX_PAIRS);
    }

    static DocumentSection factors(Report report) {
        boolean several =
                report.factors().stream().map(Factor::matrix).distinct().count() > 1;
        List<Row> rows = report.factors().stream()
                .flatMap(factor -> rows(
                        (several ? factor.matrix() + ": " : "") + factor.factor(),
                        factor.scores(),
                        factor.comparisons()))
                .toList();
        DocumentTable table = withScore(DocumentTable.of(rows).text("factor", Row::group), "value")
                .figure("gap", row -> row.shown(pair -> NumberText.gaps(pair.scale(), pair.lower(), pair.upper())))
                .text(
                        "against the first",
                        row -> row.shown(pair -> pair.verdict().toString()))
                .build();
        return new DocumentSection(
                "By factor",
                table,
                rows.isEmpty()
                        ? List.of()
                        : List.of(new Note("Each value is averaged over the other keys of its matrix.")));
    }

    /** Whether the score counts several judgments as one anywhere. */
    static boolean joinsJudgments(Report report) {
        long judgments = report.metrics().criteria().stream()
                .filter(criterion -> !criterion.measure())
                .mapToLong(criterion -> criterion.scores().get(0).total())
                .sum();
        return report.scores().get(0).total() < judgments;
    }

    private static DocumentTable.Builder<Row> withScore(DocumentTable.Builder<Row> table) {
        return withScore(table, "arm");
    }

    private static DocumentTable.Builder<Row> withScore(DocumentTable.Builder<Row> table, String heading) {
        return table.text(heading, row -> row.score().arm())
                .figureIf(
                        Row::staged,
                        "scenarios",
                        row -> NumberText.count(
                                Objects.requireNonNullElse(row.score().scenarios(), 0)))
                .figure(
                        "score",
                        row -> row.score().total() == 0
                                ? "not needed"
                                : NumberText.scores(
                                        row.score().scale(),
                                        row.score().lower(),
                                        row.score().upper()))
                .figureIf(row -> !row.staged(), "95% interval", Row::interval)
                .figureIf(Row::staged, "interval", Row::interval)
                .figureIf(
                        Row::staged,
                        "confidence",
                        row -> row.score().total() == 0
                                ? ""
                                : NumberText.confidence(row.score().level()))
                .figureIf(
                        row -> row.measured() == 0,
                        "achieved",
                        row -> row.measured() > 0
                                ? ""
                                : NumberText.count(row.score().achieved()))
                .figureIf(
                        row -> row.measured() == 0,
                        "unsuccessful",
                        row -> row.measured() > 0
                                ? ""
                                : NumberText.count(row.score().unsuccessful()))
                .countIfAny("measured", Row::measured)
                .count("unknown", row -> row.score().unknown())
                .countIfAny("critical", row -> row.score().critical());
    }

    static DocumentSection comparisons(List<Comparison> all) {
        return comparisons(all, all.size());
    }

    private static DocumentSection comparisons(List<Comparison> all, int most) {
        List<Comparison> comparisons = first(all, most);
        boolean several = comparisons.size() > 1;
        boolean early = comparisons.stream().anyMatch(EarlyStopText::endedAtALook);
        boolean staged = comparisons.stream().anyMatch(row -> row.level() != null);
        DocumentTable table = DocumentTable.of(comparisons)
                .text("arm", Comparison::arm)
                .text("against", Comparison::baseline)
                .figureIf(row -> staged, "scenarios", row -> NumberText.count(row.scenarios()))
                .figure("gap", row -> NumberText.gaps(row.scale(), row.lower(), row.upper()))
                .figure(
                        staged ? "interval" : "95% interval",
                        row -> NumberText.gaps(
                                row.scale(),
                                row.interval().low(),
                                row.interval().high()))
                .figureIf(row -> staged, "confidence", row -> NumberText.confidence(row.level()))
                .figure(several && !early ? "adjusted p" : "p", row -> NumberText.p(row.adjusted()))
                .figureIf(row -> row.scale() != null, RECORD, ScoreSections::winsTiesLosses)
                // With one comparison, the report's last sentence says what would settle it.
                .text("verdict", row -> row.verdict() + (several ? obstacle(row) : ""))
                .build();
        List<Note> notes = comparisons.stream()
                .filter(row -> several)
                .flatMap(row -> ReportHeadlines.nearMiss(row, "the adjusted p").stream()
                        .map(why -> new Note(row.arm() + " against " + row.baseline() + " is undecided: " + why + ".")))
                .toList();
        return new DocumentSection(
                        all.stream().anyMatch(row -> row.scale() != null)
                                ? "Comparisons"
                                : "Comparisons, in percentage points",
                        table,
                        Stream.concat(notes.stream(), leftOut(all, most).stream())
                                .toList())
                .with(ChartLayout.differences(comparisons));
    }

    private static String winsTiesLosses(Comparison row) {
        return row.wins() + "/" + row.ties() + "/" + row.losses();
    }

    private static String obstacle(Comparison row) {
        Comparison.Settle settle = row.settle();
        if (settle == null) {
            return "";
        }
        if (settle.unknowns()) {
            return ": unknowns in the way";
        }
        if (EarlyStopText.endedAtALook(row)) {
            return ": stopped early";
        }
        Long needed = settle.scenarios();
        return needed == null ? ": no gap seen" : ": needs about " + Text.count(needed, "scenario");
    }

    static DocumentSection criteria(Report report) {
        List<Metrics.Criterion> criteria = report.metrics().criteria();
        List<Row> rows = new ArrayList<>();
        if (criteria.size() > 1 || criteria.stream().anyMatch(Metrics.Criterion::scored)) {
            for (Metrics.Criterion criterion : first(criteria, MAX_GROUPS)) {
                String name = criterion.criterion() + (criterion.scored() ? " (mean score)" : "");
                rows(name, criterion.scores(), criterion.comparisons()).forEach(rows::add);
            }
        }
        boolean means = criteria.stream().anyMatch(Metrics.Criterion::scored);
        return new DocumentSection(
                "By criterion", againstFirst(report, "criterion", rows, means), leftOut(criteria, MAX_GROUPS));
    }

    static DocumentSection slices(Report report) {
        List<Row> rows = first(report.slices(), MAX_SLICES).stream()
                .flatMap(slice -> rows(
                        slice.column() + ": " + (slice.value().isEmpty() ? "(empty)" : Text.shorten(slice.value(), 60)),
                        slice.scores(),
                        slice.comparisons()))
                .toList();
        return new DocumentSection(
                "By slice", againstFirst(report, "slice", rows, true), leftOut(report.slices(), MAX_SLICES));
    }

    /** Each row's score, and how it stands to the first arm's. */
    private static DocumentTable againstFirst(Report report, String heading, List<Row> rows, boolean gaps) {
        Predicate<Row> compared = row -> row.standing() != null;
        return withScore(DocumentTable.of(rows).text(heading, Row::group))
                .figureIf(
                        compared.and(row -> gaps),
                        "gap",
                        row -> row.shown(pair -> NumberText.gaps(pair.scale(), pair.lower(), pair.upper())))
                .figureIf(compared.and(row -> gaps), RECORD, row -> row.shown(ScoreSections::winsTiesLosses))
                .textIf(
                        compared,
                        "against " + report.scores().get(0).arm(),
                        row -> row.shown(pair -> pair.verdict().toString()))
                .build();
    }

    static DocumentSection clusters(Report report) {
        List<Metrics.Cluster> clusters = report.metrics().clusters();
        List<Row> rows = first(clusters, MAX_GROUPS).stream()
                .flatMap(cluster -> cluster.scores().stream().map(score -> new Row(cluster.cluster(), score, null)))
                .toList();
        return new DocumentSection(
                "By cluster",
                withScore(DocumentTable.of(rows).text("cluster", Row::group)).build(),
                leftOut(clusters, MAX_GROUPS));
    }

    static <T> List<T> first(List<T> groups, int most) {
        return groups.subList(0, Math.min(groups.size(), most));
    }

    static List<Note> leftOut(List<?> groups, int most) {
        return groups.size() <= most
                ? List.of()
                : List.of(new Note("The JSON report has " + NumberText.count(groups.size() - most) + " more."));
    }

    static DocumentSection repetitions(Report report) {
        int most = report.provenance().repetitions();
        List<Repetition> rows = report.repetitions().stream()
                .filter(row -> most > 1 && (row.k() <= 5 || row.k() == 10 || row.k() == 100 || row.k() == most))
                .toList();
        DocumentTable table = DocumentTable.of(rows)
                .text("arm", Repetition::arm)
                .count("tries", Repetition::k)
                .figure("any passes", row -> NumberText.percents(row.passAny(), row.passAnyUpper()))
                .figure("all pass", row -> NumberText.percents(row.passAll(), row.passAllUpper()))
                .build();
        return new DocumentSection("Repetitions", table, List.of());
    }
}
