package dev.study.cli.viewer;

import dev.study.cli.viewer.ResultCatalog.Entry;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.report.internal.HtmlPage;
import dev.study.report.internal.ResultsOverTime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The viewer's pages about many results: the list of all, and those of one study over time. */
final class CatalogPages {
    /** Each has to be verified and reported on. */
    private static final int MOST_OVER_TIME = 30;

    private final ResultCatalog catalog;

    /** By a result's folder and the state of its gradings. */
    private final Map<List<String>, ResultsOverTime.Run> runs = new HashMap<>();

    private record StudyLink(String name, String key, int results) {}

    CatalogPages(ResultCatalog catalog) {
        this.catalog = catalog;
    }

    String stage() {
        return Json.digest(catalog.entries());
    }

    HtmlPage list() {
        List<Entry> entries = catalog.entries();
        List<Entry> graded = entries.stream().filter(Entry::graded).toList();
        Map<String, List<Entry>> byStudy = graded.stream().collect(Collectors.groupingBy(Entry::name));
        List<List<Entry>> repeated = graded.stream()
                .map(Entry::name)
                .distinct()
                .map(name -> byStudy.getOrDefault(name, List.of()))
                .filter(results -> results.size() > 1)
                .toList();
        List<StudyLink> studies = repeated.stream()
                .map(results ->
                        new StudyLink(results.get(0).name(), results.get(0).key(), results.size()))
                .toList();
        HtmlPage page = HtmlPage.titled("Results")
                .with("shelf", Map.of("entries", entries, "any", !entries.isEmpty()))
                .data(Map.of("watch", Map.of("route", "api/list", "stage", Json.digest(entries))));
        if (graded.size() < 2) {
            return page;
        }
        List<Entry> pair = repeated.isEmpty() ? graded : repeated.get(0);
        return page.with(
                "pair",
                Map.of(
                        "before",
                        choices(graded, pair.get(1)),
                        "after",
                        choices(graded, pair.get(0)),
                        "studies",
                        studies));
    }

    private static List<Choice> choices(List<Entry> entries, Entry chosen) {
        return entries.stream()
                .map(entry -> new Choice(
                        entry.key(), entry.name() + ", " + entry.created() + ", " + entry.path(), entry.equals(chosen)))
                .toList();
    }

    /** The newest graded results with the same study's name as the one that {@code key} names. */
    HtmlPage overTime(String key) {
        List<Entry> entries = catalog.entries();
        String name = entries.stream()
                .filter(entry -> entry.key().equals(key))
                .findFirst()
                .orElseThrow(() -> StudyException.config("there is no such result here"))
                .name();
        List<Entry> ofStudy = entries.stream()
                .filter(entry -> entry.graded() && entry.name().equals(name))
                .toList();
        List<String> notices = new ArrayList<>();
        List<ResultsOverTime.Run> shown = new ArrayList<>();
        ofStudy.stream()
                .limit(MOST_OVER_TIME)
                .forEach(entry -> run(entry, notices).ifPresent(run -> shown.add(0, run)));
        if (ofStudy.size() > MOST_OVER_TIME) {
            notices.add("These are the newest " + MOST_OVER_TIME + " of " + ofStudy.size() + " results.");
        }
        return HtmlPage.titled(name + " over time")
                .with("notices", notices)
                .with("overTime", ResultsOverTime.of(shown));
    }

    private Optional<ResultsOverTime.Run> run(Entry entry, List<String> notices) {
        Path path = catalog.path(entry.key());
        try {
            return Optional.of(runs.computeIfAbsent(CachedResult.gradingFiles(path), unused -> {
                try (var open = new CachedResult(path)) {
                    return ResultsOverTime.run(
                            entry.key(),
                            entry.created(),
                            open.result(),
                            open.gradings().require(""));
                }
            }));
        } catch (StudyException refused) {
            notices.add("Left out: " + refused.getMessage());
            return Optional.empty();
        }
    }
}
