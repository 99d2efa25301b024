package dev.study.report.internal;

import dev.study.report.Comparison;
import dev.study.report.Metrics;
import dev.study.report.Repetition;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a report for people that say how the arms did. */
final class ScoreSections {
    /** Past this many criteria or clusters a table is no longer read; the JSON has them all. */
    private static final int MAX_GROUPS = 20;

    /** Pairs grow with the square of the arms. Those with the first arm come first. */
    private static final int MAX_PAIRS = 500;

    private ScoreSections() {}

    /** A score, under the criterion or cluster that it belongs to. */
    private record Row(String group, Score score, String standing) {}

    static DocumentSection scores(Report report) {
        List<Row> rows =
                report.scores().stream().map(score -> new Row("", score, "")).toList();
        int clusters = report.metrics().clusters().size();
        List<Note> notes = new ArrayList<>();
        if (joinsJudgments(report)) {
            notes.add(new Note("A goal counts once, and is achieved only when all its criteria are."));
        }
        if (clusters > 0) {
            notes.add(new Note("Intervals and comparisons rest on " + Text.count(clusters, "cluster")
                    + " of related scenarios; more scenarios help most in new clusters."));
        }
        return new DocumentSection("Scores", withScore(DocumentTable.of(rows)).build(), notes);
    }

    /** Whether the score counts several judgments as one anywhere. */
    static boolean joinsJudgments(Report report) {
        long judgments = report.metrics().criteria().stream()
                .mapToLong(criterion -> criterion.scores().get(0).total())
                .sum();
        return report.scores().get(0).total() < judgments;
    }

    private static DocumentTable.Builder<Row> withScore(DocumentTable.Builder<Row> table) {
        return table.text("arm", row -> row.score().arm())
                .figure(
                        "score",
                        row -> NumberText.percents(
                                row.score().lower(), row.score().upper()))
                .figure(
                        "95% interval",
                        row -> NumberText.percents(
                                row.score().interval().low(),
                                row.score().interval().high()))
                .count("achieved", row -> row.score().achieved())
                .count("unsuccessful", row -> row.score().unsuccessful())
                .count("unknown", row -> row.score().unknown())
                .countIfAny("critical", row -> row.score().critical());
    }

    static DocumentSection comparisons(List<Comparison> all) {
        List<Comparison> comparisons = first(all, MAX_PAIRS);
        boolean several = comparisons.size() > 1;
        DocumentTable table = DocumentTable.of(comparisons)
                .text("arm", Comparison::arm)
                .text("against", Comparison::baseline)
                .figure("gap", row -> NumberText.points(row.lower(), row.upper()))
                .figure(
                        "95% interval",
                        row -> NumberText.points(
                                row.interval().low(), row.interval().high()))
                .figure(several ? "adjusted p" : "p", row -> NumberText.p(row.adjusted()))
                // With one comparison, the report's last sentence says what would settle it.
                .text("verdict", row -> row.verdict() + (several ? obstacle(row.settle()) : ""))
                .build();
        List<Note> notes = comparisons.stream()
                .filter(row -> several)
                .flatMap(row -> ReportHeadlines.nearMiss(row, "the adjusted p").stream()
                        .map(why -> new Note(row.arm() + " against " + row.baseline() + " is undecided: " + why + ".")))
                .toList();
        return new DocumentSection(
                "Comparisons, in percentage points",
                table,
                Stream.concat(notes.stream(), leftOut(all, MAX_PAIRS).stream()).toList());
    }

    private static String obstacle(Comparison.@Nullable Settle settle) {
        if (settle == null) {
            return "";
        }
        if (settle.unknowns()) {
            return ": unknowns in the way";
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
                for (int arm = 0; arm < criterion.scores().size(); arm++) {
                    // The first comparisons are those with the first arm, in declared order.
                    String standing = arm == 0
                            ? ""
                            : criterion.comparisons().get(arm - 1).verdict().toString();
                    rows.add(new Row(name, criterion.scores().get(arm), standing));
                }
            }
        }
        DocumentTable table = withScore(DocumentTable.of(rows).text("criterion", Row::group))
                .textIf(
                        row -> !row.standing().isEmpty(),
                        "against " + report.scores().get(0).arm(),
                        Row::standing)
                .build();
        return new DocumentSection("By criterion", table, leftOut(criteria, MAX_GROUPS));
    }

    static DocumentSection clusters(Report report) {
        List<Metrics.Cluster> clusters = report.metrics().clusters();
        List<Row> rows = first(clusters, MAX_GROUPS).stream()
                .flatMap(cluster -> cluster.scores().stream().map(score -> new Row(cluster.cluster(), score, "")))
                .toList();
        return new DocumentSection(
                "By cluster",
                withScore(DocumentTable.of(rows).text("cluster", Row::group)).build(),
                leftOut(clusters, MAX_GROUPS));
    }

    private static <T> List<T> first(List<T> groups, int most) {
        return groups.subList(0, Math.min(groups.size(), most));
    }

    private static List<Note> leftOut(List<?> groups, int most) {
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
