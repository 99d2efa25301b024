package dev.study.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.report.Changes;
import dev.study.report.Report;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A page of the HTML report or of the viewer. The template escapes every value, and the scripts only ever set text.
 * Should either slip, the policy lets nothing run or load but the page's own script and style.
 */
public final class HtmlPage {
    private static final String STYLE = resource("page.css") + resource("trials.css");
    private static final String SCRIPT = Stream.of(
                    "dom.js",
                    "address.js",
                    "text.js",
                    "timeline.js",
                    "trials.js",
                    "dialog.js",
                    "sources.js",
                    "filters.js",
                    "grid.js",
                    "label.js",
                    "start.js")
            .map(HtmlPage::resource)
            .collect(Collectors.joining("\n"));
    private static final Mustache.Compiler COMPILER = Mustache.compiler()
            .emptyStringIsFalse(true)
            .defaultValue("")
            .withLoader(name -> new StringReader(resource(name + ".mustache")))
            .withFormatter(value -> Text.printable(String.valueOf(value)));
    private static final Template TEMPLATE = COMPILER.compile(resource("page.mustache"));

    private final Map<String, Object> values = new HashMap<>();

    record Cell(String text, boolean numeric) {}

    record Line(List<Cell> cells) {}

    record Block(
            String heading,
            ChartLayout.@Nullable Bars chart,
            List<ChartLayout.Scatter> plots,
            List<ConfusionLayout> matrices,
            boolean tabular,
            List<Cell> head,
            List<Line> body,
            List<DocumentSection.Note> notes) {}

    private HtmlPage(String title) {
        values.put("title", title);
    }

    public static HtmlPage titled(String title) {
        return new HtmlPage(title);
    }

    /** A result's heading and identity. */
    public static HtmlPage of(Result result) {
        Manifest manifest = result.manifest();
        Manifest.Definition study = manifest.definition();
        String size = Stream.of(
                        Text.count(study.arms().size(), "arm"),
                        Text.count(study.scenarios(), "scenario"),
                        Text.count(study.schedule().size(), "trial"),
                        minute(manifest.created()))
                .collect(Collectors.joining(" · "));
        return new HtmlPage(study.name())
                .with("question", requireNonNullElse(study.question(), ""))
                .with("extent", size)
                .with("resultId", result.id())
                .with("seal", result.sealed() ? result.seal() : "")
                .with("fingerprint", manifest.fingerprint());
    }

    /** An ISO 8601 instant, for people. */
    public static String minute(String instant) {
        return instant.replaceFirst("T(\\d\\d:\\d\\d).*Z$", " $1 UTC");
    }

    public static HtmlPage of(Report report, Result result) {
        return of(report, result, Optional.empty());
    }

    public static HtmlPage of(Report report, Result result, Optional<Changes> changes) {
        ReportDocument document = ReportDocument.of(report, TradeOffPlots.of(report, result));
        SpendTotal spent = SpendTotal.of(report.usage());
        return of(result)
                .saying(changes.map(since -> document.followedBy("Since the baseline", ChangesDocument.of(since)))
                        .orElse(document))
                .with("spent", Map.of("money", spent.money(), "detail", spent.detail()))
                .with("gradingId", report.grading());
    }

    /** Without the list of what flipped, for which the viewer has a grid. */
    public static HtmlPage of(Changes changes) {
        return new HtmlPage("Comparison").saying(ChangesDocument.withoutFlips(changes));
    }

    private HtmlPage saying(ReportDocument document) {
        List<ReportDocument.Closing> closings = document.closings();
        return with("verdict", closings.get(0).text())
                .with("lead", document.lead())
                .with(
                        "closings",
                        closings.stream()
                                .skip(1)
                                .filter(line -> !line.label().equals("Result"))
                                .toList())
                .with("blocks", blocks(document));
    }

    private static List<Block> blocks(ReportDocument document) {
        List<Block> blocks = new ArrayList<>();
        for (DocumentSection section : document.sections()) {
            List<DocumentTable.Column> columns = section.table().columns();
            List<Line> body = section.table().rows().stream()
                    .map(row -> new Line(cells(columns, row)))
                    .toList();
            List<Cell> head = cells(
                    columns, columns.stream().map(DocumentTable.Column::heading).toList());
            blocks.add(new Block(
                    section.title(),
                    section.chart(),
                    section.plots(),
                    section.matrices(),
                    !body.isEmpty(),
                    head,
                    body,
                    section.notes()));
        }
        return blocks;
    }

    private static List<Cell> cells(List<DocumentTable.Column> columns, List<String> texts) {
        return IntStream.range(0, texts.size())
                .mapToObj(i -> new Cell(texts.get(i), columns.get(i).numeric()))
                .toList();
    }

    /** Sets a value that the template names. */
    public HtmlPage with(String name, Object value) {
        values.put(name, value);
        return this;
    }

    /** Hands the page's script its data, with nothing in it that could end the element it lies in. */
    public HtmlPage data(Object data) {
        return with("data", Json.string(data).replace("<", "\\u003c"));
    }

    /** As a file, which reaches nothing. */
    public String file() {
        return render("'none'");
    }

    /** As a page of the viewer, which reaches only the viewer. */
    public String served() {
        return with("served", true).render("'self'");
    }

    private String render(String reach) {
        String policy =
                "default-src 'none'; script-src %s; style-src %s; img-src data:; connect-src %s; form-action %s;"
                                .formatted(hash(SCRIPT), hash(STYLE), reach, reach)
                        + " base-uri 'none'; require-trusted-types-for 'script'";
        return TEMPLATE.execute(with("policy", policy).with("style", STYLE).with("script", SCRIPT).values);
    }

    private static String hash(String source) {
        return "'sha256-" + Base64.getEncoder().encodeToString(Sha256.start().digest(source.getBytes(UTF_8))) + "'";
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(HtmlPage.class.getResourceAsStream(name))) {
            // A browser hashes a script after it has changed CRLF to LF.
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
