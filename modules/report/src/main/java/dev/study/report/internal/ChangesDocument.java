package dev.study.report.internal;

import dev.study.report.Changes;
import dev.study.report.Comparison;
import dev.study.report.Overlap;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Builds the document that tells people what changed between two results. */
final class ChangesDocument {
    /** Past this many a list is no longer read; the JSON has them all. */
    private static final int MAX_FLIPS = 50;

    private static final Map<String, String> PARTS = Map.of(
            "agent", "the arms and their code",
            "subject", "the files under study",
            "provider", "pinned models",
            "instrument", "Study itself, or an adapter",
            "assertions", "Study's own, which changed between the gradings",
            "fixtures", "the dataset or assets",
            "profile", "repetitions, order or recording");

    private ChangesDocument() {}

    static ReportDocument of(Changes changes) {
        return of(changes, changes.flips());
    }

    static ReportDocument withoutFlips(Changes changes) {
        return of(changes, List.of());
    }

    private static ReportDocument of(Changes changes, List<Changes.Flip> listed) {
        Overlap overlap = changes.overlap();
        List<Note> about = new ArrayList<>(caveats(overlap));
        List<String> parts = overlap.differences().stream()
                .filter(part -> !part.equals("rubric") && !part.equals("score"))
                .map(part -> PARTS.containsKey(part) ? part + " (" + PARTS.get(part) + ")" : part)
                .toList();
        about.add(new Note(
                parts.isEmpty()
                        ? "Their identities are the same."
                        : "These differ: " + String.join(", ", parts) + "."));
        return new ReportDocument(
                lead(changes),
                List.of(
                        ScoreSections.comparisons(changes.comparisons()),
                        flips(listed),
                        new DocumentSection("The two results", DocumentTable.NONE, about)),
                List.of(
                        new ReportDocument.Closing("Verdict", verdict(changes.comparisons())),
                        new ReportDocument.Closing("Before", overlap.before().path()),
                        new ReportDocument.Closing("After", overlap.after().path())));
    }

    private static String lead(Changes changes) {
        Map<Changes.Direction, Long> counts =
                changes.flips().stream().collect(Collectors.groupingBy(Changes.Flip::direction, Collectors.counting()));
        long unknown = counts.getOrDefault(Changes.Direction.UNKNOWN, 0L);
        String found = counts.isEmpty()
                ? "no verdict changed"
                : "%s regressed and %s improved%s"
                        .formatted(
                                Text.count(counts.getOrDefault(Changes.Direction.REGRESSED, 0L), "verdict"),
                                NumberText.count(counts.getOrDefault(Changes.Direction.IMPROVED, 0L)),
                                unknown == 0 ? "" : "; " + NumberText.count(unknown) + " went to or from unknown");
        // Arms that stopped early are compared on fewer than the results share.
        int paired = changes.comparisons().stream()
                .mapToInt(pair -> pair.level() == null ? changes.overlap().paired() : pair.scenarios())
                .max()
                .orElse(0);
        return "On " + Text.count(paired, "paired scenario") + ", " + found + ".";
    }

    private static String verdict(List<Comparison> comparisons) {
        if (comparisons.size() == 1) {
            return ReportHeadlines.verdict(comparisons.get(0), "unknowns");
        }
        return comparisons.stream()
                .map(comparison -> comparison.arm() + " is " + comparison.verdict())
                .collect(Collectors.joining(", ", "", "."));
    }

    private static DocumentSection flips(List<Changes.Flip> flips) {
        DocumentTable table = DocumentTable.of(flips.stream()
                        .sorted(Comparator.comparing(Changes.Flip::direction))
                        .limit(MAX_FLIPS)
                        .toList())
                .text("arm", Changes.Flip::arm)
                .text("scenario", flip -> Text.shorten(flip.scenario(), 60))
                .text("criterion", Changes.Flip::criterion)
                .text("before", flip -> verdicts(flip.before()))
                .text("after", flip -> verdicts(flip.after()))
                .build();
        return new DocumentSection(
                "What flipped",
                table,
                flips.size() <= MAX_FLIPS
                        ? List.of()
                        : List.of(new Note(
                                "--format json lists " + NumberText.count(flips.size() - MAX_FLIPS) + " more.")));
    }

    private static String verdicts(Changes.Counts counts) {
        if (counts.total() == 1) {
            return counts.achieved() == 1 ? "achieved" : counts.unknown() == 1 ? "unknown" : "unsuccessful";
        }
        return counts.achieved() + " of " + counts.total() + " achieved"
                + (counts.unknown() == 0 ? "" : ", " + counts.unknown() + " unknown");
    }

    /** What was left out of a comparison of two results, and what makes it unfair. */
    static List<Note> caveats(Overlap overlap) {
        var left = new StringJoiner(", ", "Scenarios left out: ", ".").setEmptyValue("");
        if (overlap.changedInput() > 0) {
            left.add(NumberText.count(overlap.changedInput()) + " whose input changed");
        }
        if (overlap.onlyBefore() > 0) {
            left.add(NumberText.count(overlap.onlyBefore()) + " only in "
                    + overlap.before().path());
        }
        if (overlap.onlyAfter() > 0) {
            left.add(NumberText.count(overlap.onlyAfter()) + " only in "
                    + overlap.after().path());
        }
        List<Note> notes = new ArrayList<>();
        if (left.length() > 0) {
            notes.add(new Note(left.toString()));
        }
        if (!overlap.unsharedCriteria().isEmpty()) {
            notes.add(new Note("Criteria left out, which only one result has: "
                    + ReportHeadlines.list(overlap.unsharedCriteria(), "and") + "."));
        }
        if (overlap.differences().contains("rubric")) {
            notes.add(new Note("The rubrics differ, so a change may come from the grading and not from the arm."));
        }
        if (overlap.differences().contains("score")) {
            notes.add(new Note("One result scores goals and the other judgments. Here both are counted as "
                    + overlap.after().path() + " is."));
        }
        return notes;
    }
}
