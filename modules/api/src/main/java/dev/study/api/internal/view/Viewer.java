package dev.study.api.internal.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.api.Evaluated;
import dev.study.core.StudyException;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellWords;
import dev.study.core.internal.io.Text;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.internal.Page;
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

/** What {@code study view} answers, apart from HTTP. Any thread may ask, and requests about results take turns. */
public final class Viewer implements AutoCloseable {
    private static final int OPEN_RESULTS = 4;
    private static final int LONGEST_TEXT = 200_000;
    private static final Pattern EVALUATION_FILE = Pattern.compile("evaluation/(\\w+)/(.+)");

    private final Shelf shelf;
    /** The one used longest ago comes first. */
    private final Map<Path, Opened> opened = new LinkedHashMap<>(16, 0.75f, true);

    private Map<List<Object>, Desk> desk = Map.of();

    /** {@code STORED_PAGE} is one that Study did not make just now, and so must be given no rights. */
    public enum Kind {
        PAGE,
        STORED_PAGE,
        JSON,
        TEXT
    }

    public record Answer(int status, Kind kind, String body) {}

    record Choice(String value, String shown, boolean chosen) {}

    /** A page is out of date when {@code stage} is no longer the one that it was made with. */
    record State(String stage, int finished, int total) {}

    /** Shows the results and evaluations at or under these folders. */
    public Viewer(List<Path> roots) {
        shelf = new Shelf(roots);
    }

    /** The address of a folder's own page, relative to the list's; empty when it is no result or evaluation. */
    public static String address(Path folder) {
        return Shelf.isResult(folder) || Shelf.isEvaluation(folder) ? Shelf.href(folder) : "";
    }

    /** {@code asked} gives a parameter's value, or an empty text. Only a request that {@code writes} changes anything. */
    public Answer answer(boolean writes, String route, UnaryOperator<String> asked) {
        try {
            return writes ? write(route, asked) : read(route, asked);
        } catch (IOException | RuntimeException e) {
            int status = e instanceof StudyException refused
                    ? (refused.code() == StudyException.Code.CONFIG ? 400 : 409)
                    : 500;
            return route.startsWith("api/")
                    ? new Answer(status, Kind.TEXT, Text.reason(e))
                    : new Answer(
                            status,
                            Kind.PAGE,
                            Page.titled("This cannot be shown")
                                    .with("problem", Text.reason(e))
                                    .served());
        }
    }

    /** The list and the evaluations use only the shelf, so they need not wait while a large result is opened. */
    private Answer read(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "" -> page(list());
            case "api/list" -> json(new State(Json.digest(shelf.entries()), 0, 0));
            default -> route.startsWith("evaluation/") ? evaluation(route) : readResult(route, asked);
        };
    }

    private synchronized Answer readResult(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "result" -> page(result(asked));
            case "compare" -> page(comparison(asked));
            case "label" -> page(labelling(asked));
            case "api/state" -> json(state(open(asked.apply("id"))));
            case "api/rows" -> json(grid(asked).rows(number(asked, "from"), asked.apply("tag"), asked.apply("text")));
            case "api/trials" ->
                json(grid(asked).sideBySide(number(asked, "scenario"), number(asked, "repetition"), LONGEST_TEXT));
            case "api/item" -> json(desk(asked).screen(number(asked, "position")));
            default -> missing();
        };
    }

    private synchronized Answer write(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "api/label" ->
                json(desk(asked).put(number(asked, "position"), asked.apply("verdict"), asked.apply("reason")));
            case "api/finish" ->
                json(desk(asked).finish(open(asked.apply("id"))).id());
            default -> missing();
        };
    }

    private Page list() {
        List<Shelf.Entry> entries = shelf.entries();
        List<Shelf.Entry> graded = entries.stream().filter(Shelf.Entry::graded).toList();
        IntFunction<List<Choice>> choices = chosen -> graded.stream()
                .map(entry -> new Choice(
                        entry.key(), entry.name() + " (" + entry.path() + ")", entry.equals(graded.get(chosen))))
                .toList();
        Page page = Page.titled("Results")
                .with("shelf", Map.of("entries", entries, "any", !entries.isEmpty()))
                .data(Map.of("watch", Map.of("route", "api/list", "stage", Json.digest(entries))));
        return graded.size() < 2
                ? page
                : page.with("pair", Map.of("before", choices.apply(1), "after", choices.apply(0)));
    }

    private Page result(UnaryOperator<String> asked) {
        String key = asked.apply("id");
        Opened open = open(key);
        Result result = open.result();
        State state = state(open);
        Grading grading = open.grading(asked.apply("grading")).orElse(null);
        Page page;
        if (grading == null) {
            page = Page.of(result)
                    .with("progress", state)
                    .with("path", ShellWords.path(result.path().toString()));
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

    private static State state(Opened open) {
        Result result = open.result();
        String stage =
                result.sealed() ? "sealed " + open.grading("").map(Grading::id).orElse("") : "unsealed";
        return new State(stage, result.finished(), result.trials().size());
    }

    private Page comparison(UnaryOperator<String> asked) {
        Opened before = open(asked.apply("a"));
        Opened after = open(asked.apply("b"));
        String was = asked.apply("armA");
        String is = asked.apply("armB");
        Page page;
        try {
            Grading ofBefore = before.requireGrading("");
            Grading ofAfter = after.requireGrading("");
            Map<String, String> arms = was.isEmpty() || is.isEmpty() ? Map.of() : Map.of(is, was);
            page = Page.of(Changes.between(before.result(), ofBefore, after.result(), ofAfter, arms))
                    .with("compared", Map.of("before", ofBefore.id(), "after", ofAfter.id()));
        } catch (StudyException unpaired) {
            // The choice of arms below may mend it.
            page = Page.titled("Comparison").with("problem", unpaired.getMessage());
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

    private static List<Choice> arms(Opened open, String chosen) {
        return open.result().manifest().definition().arms().stream()
                .map(arm -> new Choice(arm.name(), arm.name(), arm.name().equals(chosen)))
                .toList();
    }

    /** Not even the study's name is on it, since that may tell which arms there are. */
    private Page labelling(UnaryOperator<String> asked) throws IOException {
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
        Page page = Page.titled("Blind labelling");
        return asked.apply("labeler").isBlank()
                ? page.with("signIn", about)
                : page.with("desk", true)
                        .data(Map.of("about", about, "screen", desk(asked).screen(0)));
    }

    private Desk desk(UnaryOperator<String> asked) throws IOException {
        Opened open = open(asked.apply("id"));
        Grading grading = open.requireGrading(asked.apply("grading"));
        List<Object> whose = List.of(grading.path(), asked.apply("labeler"), asked.apply("sample"));
        Desk found = desk.get(whose);
        if (found == null) {
            found = new Desk(open.result(), grading, asked.apply("labeler"), number(asked, "sample"));
            desk = Map.of(whose, found);
        }
        return found;
    }

    /** An evaluation has a report of its own, which links to its facts. Only files under its seal are given out. */
    private Answer evaluation(String route) throws IOException {
        Matcher parts = EVALUATION_FILE.matcher(route);
        if (!parts.matches() || !Shelf.isEvaluation(shelf.path(parts.group(1)))) {
            return missing();
        }
        Path folder = Evaluated.open(shelf.path(parts.group(1))).path();
        String name = parts.group(2);
        if (Files.readAllLines(new ResultFolder(folder).sums()).stream()
                .noneMatch(line -> line.substring(line.indexOf(' ') + 2).equals(name))) {
            return missing();
        }
        String text = new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
        return new Answer(200, name.equals("report.html") ? Kind.STORED_PAGE : Kind.TEXT, text);
    }

    private Grid grid(UnaryOperator<String> asked) {
        Opened open = open(asked.apply("id"));
        return open.grid(open.grading(asked.apply("grading")).orElse(null));
    }

    private Opened open(String key) {
        Path path = shelf.path(key);
        Opened known = opened.get(path);
        if (known != null && !known.stale()) {
            return known;
        }
        if (known != null || opened.size() == OPEN_RESULTS) {
            requireNonNull(opened.remove(
                            known != null ? path : opened.keySet().iterator().next()))
                    .close();
        }
        var fresh = new Opened(path);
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

    private static Answer page(Page page) {
        return new Answer(200, Kind.PAGE, page.served());
    }

    private static Answer json(Object value) {
        return new Answer(200, Kind.JSON, Json.string(value));
    }

    private static Answer missing() {
        return new Answer(404, Kind.TEXT, "There is no such page.");
    }

    @Override
    public synchronized void close() {
        opened.values().forEach(Opened::close);
    }
}
