package dev.study.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.api.Evaluated;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.grading.Grading;
import dev.study.grading.internal.label.LabelPacket;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private final CatalogPages catalogPages;
    private final ComparisonPage comparison = new ComparisonPage();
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

    /** Shows the results and evaluations at or under these folders. */
    public ViewerRoutes(List<Path> roots) {
        catalog = new ResultCatalog(roots);
        catalogPages = new CatalogPages(catalog);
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
            case "" -> page(catalogPages.list());
            case "api/list" -> json(new ResultPage.State(catalogPages.stage(), "", 0));
            case "evaluation" -> page(new EvaluationPage(catalog.path(asked.apply("id"))).page());
            default -> route.startsWith("evaluation/") ? evaluationFile(route) : readResult(route, asked);
        };
    }

    private synchronized ViewerResponse readResult(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "result" -> page(ResultPage.of(open(asked.apply("id")), asked.apply("grading")));
            case "compare" -> page(comparison.of(open(asked.apply("a")), open(asked.apply("b")), asked));
            case "history" -> page(catalogPages.overTime(asked.apply("id")));
            case "label" -> page(labelling(asked));
            case "api/state" -> json(ResultPage.state(open(asked.apply("id"))));
            case "api/rows" -> json(grid(asked).rows(GridFilter.of(asked), number(asked, "page")));
            case "api/row" -> json(grid(asked).row(ordinal(asked, "scenario")));
            case "api/trials" ->
                json(grid(asked).detail(ordinal(asked, "scenario"), ordinal(asked, "repetition"), LONGEST_TEXT));
            case "api/step" ->
                json(new TrialTimeline(open(asked.apply("id")).result(), TrialId.parse(asked.apply("trial")))
                        .parts(number(asked, "step"), LONGEST_TEXT));
            case "api/item" -> json(labellingSession(asked).screen(number(asked, "position")));
            default -> missing();
        };
    }

    private synchronized ViewerResponse write(String route, UnaryOperator<String> asked) throws IOException {
        return switch (route) {
            case "api/label" ->
                json(labellingSession(asked)
                        .put(number(asked, "position"), asked.apply("verdict"), asked.apply("reason")));
            case "api/unlabel" -> json(labellingSession(asked).remove(number(asked, "position")));
            case "api/finish" -> json(labellingSession(asked).finish().id());
            default -> missing();
        };
    }

    /** Not even the study's name is on it, since that may tell which arms there are. */
    private HtmlPage labelling(UnaryOperator<String> asked) throws IOException {
        Grading grading = open(asked.apply("id")).gradings().require(asked.apply("grading"));
        Map<String, String> about = Map.of(
                "id",
                asked.apply("id"),
                "grading",
                grading.id(),
                "labeler",
                asked.apply("labeler"),
                "sample",
                asked.apply("sample"));
        HtmlPage page = HtmlPage.titled("Blind labelling").with("labelling", about);
        return asked.apply("labeler").isBlank()
                ? page.with("signIn", signIn(new LabelPacket(grading).items().size()))
                : page.with("desk", true)
                        .data(Map.of(
                                "about",
                                about,
                                "screen",
                                labellingSession(asked).screen(0)));
    }

    private static Map<String, Object> signIn(int items) {
        return Map.of("items", items, "count", Text.count(items, "item"));
    }

    private LabellingSession labellingSession(UnaryOperator<String> asked) throws IOException {
        CachedResult open = open(asked.apply("id"));
        GradingList gradings = open.gradings();
        Grading grading = gradings.require(asked.apply("grading"));
        List<Object> whose = List.of(gradings, grading.id(), asked.apply("labeler"), asked.apply("sample"));
        LabellingSession found = labellingSession.get(whose);
        if (found == null) {
            found = new LabellingSession(
                    open.result(), gradings, grading, asked.apply("labeler"), number(asked, "sample"));
            labellingSession = Map.of(whose, found);
        }
        return found;
    }

    /** An evaluation has a report of its own, which links to its facts. Only files under its seal are given out. */
    private ViewerResponse evaluationFile(String route) throws IOException {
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

    private Grid grid(UnaryOperator<String> asked) {
        if (asked.apply("id").isEmpty()) {
            return comparison.grid(open(asked.apply("a")), open(asked.apply("b")), asked);
        }
        CachedResult open = open(asked.apply("id"));
        return open.grid(open.gradings().find(asked.apply("grading")).orElse(null));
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

    private static int ordinal(UnaryOperator<String> asked, String name) {
        int number = number(asked, name);
        if (number == 0) {
            throw StudyException.config(name + " counts from 1");
        }
        return number;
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
