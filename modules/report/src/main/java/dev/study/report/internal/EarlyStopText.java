package dev.study.report.internal;

import dev.study.core.Look;
import dev.study.report.Comparison;
import dev.study.report.EarlyStop;
import dev.study.report.Report;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.stream.Stream;

/** Stopping early, in words: what it saved, and what each look found. */
public final class EarlyStopText {
    /** Why a study has no look. */
    public static final String NO_LOOK =
            "under 25 scenarios or clusters, or where a few clusters hold most scenarios, there is no look, so every trial runs";

    private EarlyStopText() {}

    static boolean endedAtALook(Comparison pair) {
        return pair.level() != null && pair.level() <= ArmDifference.LEVEL_OF_LOOKS;
    }

    private static String saved(EarlyStop stop) {
        if (stop.saved() > 0) {
            return "stopped early, after %s of %s, which saved %s (%s)."
                    .formatted(
                            NumberText.count(stop.ran()),
                            Text.count(stop.planned(), "trial"),
                            NumberText.count(stop.saved()),
                            NumberText.percent((double) stop.saved() / stop.planned()));
        }
        return "nothing was saved; "
                + (stop.looks().isEmpty()
                        ? "no look was taken"
                        : "no arm could stop at " + Text.count(stop.looks().size(), "look"))
                + ".";
    }

    static String of(Report report, EarlyStop stop) {
        return report.scores().get(0).level() == null ? NO_LOOK + "." : saved(stop);
    }

    /** The line for a run without {@code until}. */
    public static String missed(EarlyStop stop) {
        return "With --until %s, this verdict would have been reached after %s of %s."
                .formatted(stop.rule(), NumberText.count(stop.ran()), Text.count(stop.planned(), "trial"));
    }

    static DocumentSection looks(Report report) {
        EarlyStop stop = report.until();
        List<Look> looks = stop == null
                ? List.of()
                : stop.looks().stream().filter(look -> !found(look).isEmpty()).toList();
        DocumentTable table = DocumentTable.of(looks)
                .count("scenarios", Look::scenarios)
                .text("settled", EarlyStopText::found)
                .text("stopped", look -> look.stopped().isEmpty() ? "" : ReportHeadlines.list(look.stopped(), "and"))
                .build();
        return new DocumentSection(
                "Looks",
                table,
                looks.isEmpty()
                        ? List.of()
                        : List.of(
                                new Note(
                                        "Each arm is scored on the scenarios that it ran, and each pair up to the"
                                                + " look that ended it. To allow for looking, intervals and p are held to the confidence shown.")));
    }

    private static String found(Look look) {
        return String.join(
                ", ",
                Stream.of(
                                look.settled().isEmpty()
                                        ? ""
                                        : Text.count(look.settled().size(), "comparison"),
                                look.gates().isEmpty()
                                        ? ""
                                        : Text.count(look.gates().size(), "gate"))
                        .filter(part -> !part.isEmpty())
                        .toList());
    }
}
