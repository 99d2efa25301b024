package dev.study.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Schedule;
import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.Report;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The HTML report: one file with the whole summary, and as many of the trials as a file should hold. */
public final class HtmlReportFile {
    /** How much a file holds: trials, characters of them in all, and characters of any one text. */
    private record SizeLimits(int trials, int characters, int longest) {}

    /** Every run pays for this one, asked for or not. */
    private static final SizeLimits AFTER_RUN = new SizeLimits(100, 1_000_000, 4_000);

    private static final SizeLimits ON_REQUEST = new SizeLimits(3_000, 10_000_000, 10_000);

    /** Repetitions give way before the scenarios fall below this many. */
    private static final int LEAST_SCENARIOS = 20;

    /** A scenario is of the first of these that it has as a tag, or of one more kind if it has none. */
    private static final List<String> KINDS = List.of(ScenarioGrid.DISAGREE, "unknown", "unsuccessful");

    record IncludedScenario(Grid.Row row, List<ScenarioDetail> repetitions) {}

    private HtmlReportFile() {}

    public static String page(Report report, Result result, Grading grading, Optional<Changes> changes) {
        return page(report, result, grading, changes, ON_REQUEST);
    }

    /** Writes a smaller one into the result, outside its seal. */
    public static Path keep(Report report, Result result, Grading grading, Optional<Changes> changes)
            throws IOException {
        Path file = result.scratch().resolve("report.html");
        DurableFiles.publish(
                file, page(report, result, grading, changes, AFTER_RUN).getBytes(UTF_8), result.scratch());
        return file;
    }

    private static String page(
            Report report, Result result, Grading grading, Optional<Changes> changes, SizeLimits limits) {
        Schedule schedule = result.manifest().definition().schedule();
        var grid = new ScenarioGrid(result, grading);
        int perArm = Math.max(1, limits.trials() / schedule.arms());
        int repetitions =
                Math.max(1, Math.min(schedule.repetitions(), perArm / Math.min(schedule.scenarios(), LEAST_SCENARIOS)));
        Map<Integer, IncludedScenario> held = new TreeMap<>();
        long characters = 0;
        for (int scenario : inTurn(grid, schedule.scenarios(), perArm / repetitions)) {
            List<ScenarioDetail> trials = new ArrayList<>();
            int telling = grid.telling(scenario);
            while (trials.size() < repetitions && characters < limits.characters()) {
                int repetition = (telling - 1 + trials.size()) % schedule.repetitions() + 1;
                ScenarioDetail next = grid.detail(scenario, repetition, limits.longest());
                characters += Json.string(next).length();
                trials.add(next);
            }
            if (!trials.isEmpty()) {
                held.put(scenario, new IncludedScenario(grid.row(scenario), trials));
            }
        }
        return HtmlPage.of(report, result, changes)
                .with("grid", true)
                .with("gradedBy", GradingList.rubric(result, grading))
                .with("selection", selection(result, held.values(), schedule))
                .data(Map.of(
                        "grid",
                        Map.of(
                                "shape",
                                grid.shape(report.operations().trials().faults().keySet()),
                                "held",
                                held.values())))
                .file();
    }

    /** One of each kind in turn, so that every filter has something to show wherever the room runs out. */
    private static List<Integer> inTurn(ScenarioGrid grid, int scenarios, int most) {
        Map<Integer, Integer> seen = new HashMap<>();
        Map<Integer, Integer> byTurn = new TreeMap<>();
        for (int scenario = 1; scenario <= scenarios; scenario++) {
            if (!grid.needed(scenario)) {
                continue;
            }
            Map<String, Integer> tags = grid.view(scenario, Grid.WHOLE_SCORE).tags();
            int kind = (int)
                    KINDS.stream().takeWhile(tag -> !tags.containsKey(tag)).count();
            int turn = seen.merge(kind, 1, Integer::sum);
            if (turn <= most) {
                byTurn.put(turn * (KINDS.size() + 1) + kind, scenario);
            }
        }
        return byTurn.values().stream().limit(most).toList();
    }

    private static String selection(Result result, Collection<IncludedScenario> held, Schedule schedule) {
        long trials = held.stream()
                .flatMap(each -> each.repetitions().stream())
                .flatMap(detail -> detail.cards().stream())
                .filter(card -> result.stages().needs(TrialId.parse(card.trial())))
                .count();
        if (trials == result.trials().size()) {
            return "";
        }
        String scenarios = held.size() == schedule.scenarios()
                ? "every scenario"
                : Text.count(held.size(), "scenario")
                        + ", taken in turn from those where arms disagree, the unknown, the unsuccessful and the achieved";
        return String.format(
                Locale.ROOT,
                "This file holds %,d of %s: %s%s. It is no random sample; the figures above count every trial."
                        + " To see them all: study view %s",
                trials,
                Text.count(result.trials().size(), "trial"),
                held.stream().anyMatch(each -> each.repetitions().size() < schedule.repetitions())
                        ? "some repetitions of "
                        : "",
                scenarios,
                ShellQuoting.path(result.path().toString()));
    }
}
