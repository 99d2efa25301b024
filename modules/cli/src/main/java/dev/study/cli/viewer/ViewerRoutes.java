package dev.study.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.api.Evaluated;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Answers the requests of {@code study view}, without the HTTP server. Any thread may call it; requests about results
 * are served one at a time.
 */
public final class ViewerRoutes implements AutoCloseable {
    private static final int OPEN_RESULTS = 4;
    private static final int LONGEST_TEXT = 200_000;
    private static final Pattern EVALUATION_FILE = Pattern.compile("evaluation/(\\w+)/(.+)");

    private final ResultCatalog catalog;
    /** The one used longest ago comes first. */
    private final Map<Path, CachedResult> opened = new LinkedHashMap<>(16, 0.75f, true);

    private Map<List<Object>, LabellingSession> labellingSession = Map.of();

    /** {@code STORED_PAGE} is one that Study did not make just now, and so must be given no rights. */
    public enum Kind {
        PAGE,
        STORED_PAGE,
        JSON,
        TEXT
    }

    public record ViewerResponse(int status, Kind kind, String body) {}

    record Choice(String value, String shown, boolean chosen) {}

    /** A page is out of date when {@code stage} is no longer the one that it was made with. */
    record State(String stage, int finished, int total) {}

    /** Shows the results and evaluations at or under these folders. */
    public ViewerRoutes(List<Path> roots) {
        catalog = new ResultCatalog(roots);
    }

    /** The address of a folder's own page, relative to the list's; empty when it is no result or evaluation. */
    public static String address(Path folder) {
        return ResultCatalog.isResult(folder) || ResultCatalog.isEvaluation(folder) ? ResultCatalog.href(folder) : "";
    }

    /** {@code asked} gives a parameter's value, or an empty text. Only a request that {@code writes} changes anything. */
    public ViewerResponse answer(boolean writes, String route, UnaryOperator<String> asked) {
        try {
            return writes ? write(route, asked) : read(route, asked);
        } catch (IOException | RuntimeException e) {
            int status = e instanceof StudyException refused
                    ? (refused.code() == StudyException.Code.CONFIG ? 400 : 409)
                    : 500;
            return route.startsWith("api/")
                    ? new ViewerResponse(status, Kind.TEXT, Text.reason(e))
                    : new ViewerResponse(
                            status,
                            Kind.PAGE,
                            HtmlPage.titled("This cannot be shown")
                                    .with("problem", Text.reason(e))
                                    .served());
        }
    }

    /** The list and the evaluations use only the catalog, so they need not wait while a large result is opened. */
    private ViewerResponse read(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "" -> page(list());
            case "api/list" -> json(new State(Json.digest(catalog.entries()), 0, 0));
            default -> route.startsWith("evaluation/") ? evaluation(route) : readResult(route, asked);
        };
    }

    private synchronized ViewerResponse readResult(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "result" -> page(result(asked));
            case "compare" -> page(comparison(asked));
            case "label" -> page(labelling(asked));
            case "api/state" -> json(state(open(asked.apply("id"))));
            case "api/rows" -> json(grid(asked).rows(number(asked, "from"), asked.apply("tag"), asked.apply("text")));
            case "api/trials" ->
                json(grid(asked).sideBySide(number(asked, "scenario"), number(asked, "repetition"), LONGEST_TEXT));
            case "api/item" -> json(labellingSession(asked).screen(number(asked, "position")));
            default -> missing();
        };
    }

    private synchronized ViewerResponse write(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "api/label" ->
                json(labellingSession(asked)
                        .put(number(asked, "position"), asked.apply("verdict"), asked.apply("reason")));
            case "api/finish" ->
                json(labellingSession(asked).finish(open(asked.apply("id"))).id());
            default -> missing();
        };
    }

    private HtmlPage list() {
        List<ResultCatalog.Entry> entries = catalog.entries();
        List<ResultCatalog.Entry> graded =
                entries.stream().filter(ResultCatalog.Entry::graded).toList();
        IntFunction<List<Choice>> choices = chosen -> graded.stream()
                .map(entry -> new Choice(
                        entry.key(), entry.name() + " (" + entry.path() + ")", entry.equals(graded.get(chosen))))
                .toList();
        HtmlPage page = HtmlPage.titled("Results")
                .with("shelf", Map.of("entries", entries, "any", !entries.isEmpty()))
                .data(Map.of("watch", Map.of("route", "api/list", "stage", Json.digest(entries))));
        return graded.size() < 2
                ? page
                : page.with("pair", Map.of("before", choices.apply(1), "after", choices.apply(0)));
    }

    private HtmlPage result(UnaryOperator<String> asked) {
        String key = asked.apply("id");
        CachedResult open = open(key);
        Result result = open.result();
        State state = state(open);
        Grading grading = open.grading(asked.apply("grading")).orElse(null);
        HtmlPage page;
        if (grading == null) {
            page = HtmlPage.of(result)
                    .with("progress", state)
                    .with("path", ShellQuoting.path(result.path().toString()));
        } else {
            List<Choice> gradings = open.gradings().stream()
                    .map(each -> new Choice(
                            each.id(), each.id().substring(0, 12), each.id().equals(grading.id())))
                    .toList();
            page = open.summary(grading)
                    .with("gradings", gradings)
                    .with("severalGradings", gradings.size() > 1)
                    .with("toLabel", grading.packet().isPresent());
        }
        Map<String, String> about = Map.of("id", key, "grading", grading == null ? "" : grading.id());
        int repetitions = result.manifest().definition().repetitions();
        return page.with("key", key)
                .with("grid", true)
                .data(Map.of(
                        "about", about,
                        "grid", Map.of("shape", open.grid(grading).shape(repetitions)),
                        "watch", Map.of("route", "api/state", "stage", state.stage())));
    }

    private static State state(CachedResult open) {
        Result result = open.result();
        String stage =
                result.sealed() ? "sealed " + open.grading("").map(Grading::id).orElse("") : "unsealed";
        return new State(stage, result.finished(), result.trials().size());
    }

    private HtmlPage comparison(UnaryOperator<String> asked) {
        CachedResult before = open(asked.apply("a"));
        CachedResult after = open(asked.apply("b"));
        String was = asked.apply("armA");
        String is = asked.apply("armB");
        HtmlPage page;
        try {
            Grading ofBefore = before.requireGrading("");
            Grading ofAfter = after.requireGrading("");
            Map<String, String> arms = was.isEmpty() || is.isEmpty() ? Map.of() : Map.of(is, was);
            page = HtmlPage.of(Changes.between(before.result(), ofBefore, after.result(), ofAfter, arms))
                    .with("compared", Map.of("before", ofBefore.id(), "after", ofAfter.id()));
        } catch (StudyException unpaired) {
            // The choice of arms below may mend it.
            page = HtmlPage.titled("Comparison").with("problem", unpaired.getMessage());
        }
        return page.with(
                "arms",
                Map.of(
                        "a",
                        asked.apply("a"),
                        "b",
                        asked.apply("b"),
                        "before",
                        arms(before, was),
                        "after",
                        arms(after, is)));
    }

    private static List<Choice> arms(CachedResult open, String chosen) {
        return open.result().manifest().definition().arms().stream()
                .map(arm -> new Choice(arm.name(), arm.name(), arm.name().equals(chosen)))
                .toList();
    }

    /** Not even the study's name is on it, since that may tell which arms there are. */
    private HtmlPage labelling(UnaryOperator<String> asked) throws IOException {
        String grading =
                open(asked.apply("id")).requireGrading(asked.apply("grading")).id();
        Map<String, String> about = Map.of(
                "id",
                asked.apply("id"),
                "grading",
                grading,
                "labeler",
                asked.apply("labeler"),
                "sample",
                asked.apply("sample"));
        HtmlPage page = HtmlPage.titled("Blind labelling");
        return asked.apply("labeler").isBlank()
                ? page.with("signIn", about)
                : page.with("desk", true)
                        .data(Map.of(
                                "about",
                                about,
                                "screen",
                                labellingSession(asked).screen(0)));
    }

    private LabellingSession labellingSession(UnaryOperator<String> asked) throws IOException {
        CachedResult open = open(asked.apply("id"));
        Grading grading = open.requireGrading(asked.apply("grading"));
        List<Object> whose = List.of(grading.path(), asked.apply("labeler"), asked.apply("sample"));
        LabellingSession found = labellingSession.get(whose);
        if (found == null) {
            found = new LabellingSession(open.result(), grading, asked.apply("labeler"), number(asked, "sample"));
            labellingSession = Map.of(whose, found);
        }
        return found;
    }

    /** An evaluation has a report of its own, which links to its facts. Only files under its seal are given out. */
    private ViewerResponse evaluation(String route) throws IOException {
        Matcher parts = EVALUATION_FILE.matcher(route);
        if (!parts.matches() || !ResultCatalog.isEvaluation(catalog.path(parts.group(1)))) {
            return missing();
        }
        Path folder = Evaluated.open(catalog.path(parts.group(1))).path();
        String name = parts.group(2);
        if (Files.readAllLines(new ResultFolder(folder).sums()).stream()
                .noneMatch(line -> line.substring(line.indexOf(' ') + 2).equals(name))) {
            return missing();
        }
        String text = new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
        return new ViewerResponse(200, name.equals("report.html") ? Kind.STORED_PAGE : Kind.TEXT, text);
    }

    private ScenarioGrid grid(UnaryOperator<String> asked) {
        CachedResult open = open(asked.apply("id"));
        return open.grid(open.grading(asked.apply("grading")).orElse(null));
    }

    private CachedResult open(String key) {
        Path path = catalog.path(key);
        CachedResult known = opened.get(path);
        if (known != null && !known.stale()) {
            return known;
        }
        if (known != null || opened.size() == OPEN_RESULTS) {
            requireNonNull(opened.remove(
                            known != null ? path : opened.keySet().iterator().next()))
                    .close();
        }
        var fresh = new CachedResult(path);
        opened.put(path, fresh);
        return fresh;
    }

    private static int number(UnaryOperator<String> asked, String name) {
        String typed = asked.apply(name);
        if (!typed.matches("\\d{0,8}")) {
            throw StudyException.config(name + " must be a whole number, not " + Text.quote(typed));
        }
        return typed.isEmpty() ? 0 : Integer.parseInt(typed);
    }

    private static ViewerResponse page(HtmlPage page) {
        return new ViewerResponse(200, Kind.PAGE, page.served());
    }

    private static ViewerResponse json(Object value) {
        return new ViewerResponse(200, Kind.JSON, Json.string(value));
    }

    private static ViewerResponse missing() {
        return new ViewerResponse(404, Kind.TEXT, "There is no such page.");
    }

    @Override
    public synchronized void close() {
        opened.values().forEach(CachedResult::close);
    }
}
