package dev.study.cli.viewer;

import dev.study.api.Judges;
import dev.study.core.Cause;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import dev.study.report.internal.HtmlPage;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The viewer's page of one result, in whatever state its run is. */
final class ResultPage {
    /** A page is made again when its {@code stage} changes, and its trials are read again when {@code revision} does. */
    record State(String stage, String revision, int finished) {}

    private record Progress(String sentence, String command, boolean counted, int finished, int total) {}

    private record GradingRow(
            String id, String shortId, String date, String rubric, String labels, String counts, boolean chosen) {}

    private ResultPage() {}

    static State state(CachedResult open) {
        return state(open, RunState.of(open.result().path()));
    }

    private static State state(CachedResult open, RunState run) {
        List<String> gradings = open.gradings().all().stream().map(Grading::id).toList();
        return new State(
                run + " " + open.result().sealed() + " " + gradings.hashCode(),
                open.revision(),
                open.result().finished());
    }

    /** {@code named} is a grading's id, or empty for the default. */
    static HtmlPage of(CachedResult open, String named) {
        Result result = open.result();
        RunState run = RunState.of(result.path());
        String stage = state(open, run).stage();
        GradingList gradings = open.gradings();
        Grading grading = gradings.find(named).orElse(null);
        HtmlPage page = HtmlPage.of(result);
        Collection<Cause> causes = List.of(Cause.values());
        String options = "";
        if (grading != null) {
            Report report = open.report(grading);
            causes = report.operations().trials().faults().keySet();
            page = HtmlPage.of(report, result)
                    .with("gradedBy", gradings.describe(grading))
                    .with("notices", gradings.notices(grading))
                    .with("toLabel", grading.packet().isPresent());
            if (gradings.all().size() > 1) {
                page.with("gradings", Map.of("count", gradings.all().size(), "rows", rows(open, grading)));
            }
            Grading latest = gradings.latestFrom(grading);
            options = " --grading " + latest.id().substring(0, 12);
            if (run == RunState.GRADED && Judges.awaited(result, latest) && !gradings.hasModelLabels(latest)) {
                run = RunState.UNJUDGED;
            }
        }
        if (run != RunState.GRADED) {
            String command =
                    "study " + run.verb + " " + ShellQuoting.path(result.path().toString()) + options;
            page.with(
                    "progress",
                    new Progress(
                            run.sentence,
                            run.verb.isEmpty() ? "" : command,
                            !result.sealed(),
                            result.finished(),
                            result.trials().size()));
        }
        String key = ResultCatalog.key(result.path());
        return page.with("key", key)
                .with("grid", true)
                .data(Map.of(
                        "about", Map.of("id", key, "grading", grading == null ? "" : grading.id()),
                        "grid",
                                Map.of(
                                        "shape",
                                        open.grid(grading).shape(causes),
                                        "stopped",
                                        run == RunState.INTERRUPTED),
                        "watch", Map.of("route", "api/state", "stage", stage)));
    }

    private static List<GradingRow> rows(CachedResult open, Grading shown) {
        GradingList gradings = open.gradings();
        return gradings.all().stream()
                .map(each -> new GradingRow(
                        each.id(),
                        each.id().substring(0, 12),
                        gradings.date(each),
                        GradingList.rubric(open.result(), each),
                        gradings.labels(each),
                        Objects.requireNonNull(open.grid(each).verdicts())
                                .tally(open.result().trials(), Grid.WHOLE_SCORE)
                                .counts()
                                .entrySet()
                                .stream()
                                .map(count -> String.format(Locale.ROOT, "%,d %s", count.getValue(), count.getKey()))
                                .collect(Collectors.joining(", ")),
                        each.id().equals(shown.id())))
                .toList();
    }
}
