package dev.study.grading.internal.label;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.dataset.DatasetFileReader;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.ScoreRule;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads labels from a JSON file or a filled-in sheet, and refuses the file with every mistake that it holds. */
public final class LabelFileReader {
    private static final Pattern SCORE =
            Pattern.compile("-?(\\d{1,9}([.,]\\d{0,30})?|[.,]\\d{1,30})([eE][-+]?\\d{1,3})?");
    private static final List<String> METHODS = List.of(Label.HUMAN, Label.MODEL);

    private final LabelPacket packet;
    private final Result result;
    private final Map<List<String>, String> byTrial = new HashMap<>();
    private final DocumentOrigin origin;
    private final Map<String, Integer> lines = new HashMap<>();
    private final Map<String, Label> labels = new HashMap<>();

    private LabelFileReader(Result result, LabelPacket packet, Path file) {
        this.result = result;
        packet.items().forEach((id, item) -> byTrial.put(List.of(item.trial().toString(), item.criterion()), id));
        this.packet = packet;
        this.origin = new DocumentOrigin(file.toString(), file.toAbsolutePath().resolveSibling(""), new Problems());
    }

    /** {@code labeler} and {@code method} stand in where the file does not say. A sheet's method is human by default. */
    public static LabelBatch read(
            Result result, LabelPacket packet, Path file, @Nullable String labeler, @Nullable String method) {
        if (method != null && !METHODS.contains(method)) {
            throw StudyException.config("--method is human or model, not " + Text.quote(method));
        }
        var reader = new LabelFileReader(result, packet, file);
        String name = labeler == null ? "" : labeler.strip();
        JsonNode about = file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                ? reader.json(file, name, method)
                : reader.sheet(file, name, requireNonNullElse(method, Label.HUMAN));
        reader.origin.problems().throwIfAny(StudyException::config);
        if (reader.labels.isEmpty()) {
            throw StudyException.config(
                    file + " holds no label\n  fix: give an item the verdict achieved, unsuccessful or unknown");
        }
        // In the packet's order, so that a sheet which was sorted gives the same grading.
        return new LabelBatch(
                about,
                packet.items().keySet().stream()
                        .filter(reader.labels::containsKey)
                        .map(reader.labels::get)
                        .toList());
    }

    private JsonNode json(Path file, String given, @Nullable String usual) {
        if (file.toFile().length() > DocumentReader.MAX_BYTES) {
            throw StudyException.config(
                    file + " is larger than the limit of 16 MiB\n  fix: import it in parts, or as a sheet");
        }
        Node root =
                DocumentReader.read(file, origin).only("packet", "labeler", "version", "created", "usage", "judgments");
        Node digest = root.required("packet", "\"" + packet.digest() + "\"");
        if (digest.present() && !digest.text("").strip().equalsIgnoreCase(packet.digest())) {
            digest.problem(
                    "these labels are for another packet; this grading's is " + packet.digest(),
                    "name the grading whose packet was labelled");
        }
        origin.problems().throwIfAny(StudyException::config);
        String labeler = root.get("labeler").text(given).strip();
        if (labeler.isEmpty() || (!given.isEmpty() && !given.equals(labeler))) {
            root.get("labeler")
                    .problem(
                            labeler.isEmpty() ? "the labels name no labeler" : "--labeler names someone else",
                            "say who made them in the file, as in \"labeler\": \"reviewer-1\"");
        }
        for (Node label :
                root.required("judgments", "[{item, verdict, method, reason}]").items()) {
            label.only("item", "trial", "criterion", "references", "verdict", "method", "reason", "score");
            Node method = usual == null ? label.required("method", "human") : label.get("method");
            if (!label.has("verdict") && !label.has("score")) {
                label.required("verdict", "achieved");
            }
            take(
                    label.line(),
                    key -> label.get(key).text(""),
                    label.get("references").texts(),
                    labeler,
                    method.choice(requireNonNullElse(usual, Label.HUMAN), METHODS));
        }
        requireInstant(root.get("created"));
        root.get("usage").items();
        ObjectNode about = Json.object().put("labeler", labeler);
        Stream.of("version", "created", "usage")
                .filter(root::has)
                .forEach(key -> about.set(key, root.get(key).json()));
        return about;
    }

    private static void requireInstant(Node created) {
        try {
            created.text().ifPresent(Instant::parse);
        } catch (DateTimeParseException e) {
            created.problem(
                    "\"created\" must be an instant, not " + Text.quote(created.text("")),
                    "write it like 2026-01-01T00:00:00Z");
        }
    }

    private JsonNode sheet(Path file, String labeler, String method) {
        if (labeler.isEmpty()) {
            throw StudyException.config("a sheet does not say who filled it in\n  fix: add --labeler NAME");
        }
        DatasetFileReader.read(file, origin, Set.copyOf(LabelSheetWriter.COLUMNS), (line, row) -> {
            Function<String, JsonNode> cell = key -> RowFields.find(row, key);
            UnaryOperator<String> text =
                    cell.andThen(value -> value.isContainer() ? Json.string(value) : value.asString(""))::apply;
            String own = OutputParser.trimmed(text.apply("method")).toLowerCase(Locale.ROOT);
            if (cell.apply("item").isMissingNode()
                    || (cell.apply("verdict").isMissingNode()
                            && cell.apply("score").isMissingNode())) {
                problem("columns", line, "the row needs the columns item and verdict", "keep the sheet's header");
            } else if (!own.isEmpty() && !METHODS.contains(own)) {
                problem(
                        "method",
                        line,
                        "the method is " + Text.quote(own),
                        "write human or model, or rename the column if it means something else");
            } else {
                take(
                        line,
                        key -> key.equals("trial") ? "" : text.apply(key),
                        List.of(),
                        labeler,
                        own.isEmpty() ? method : own);
            }
        });
        return Json.object().put("labeler", labeler);
    }

    private void take(int line, UnaryOperator<String> cells, List<String> references, String labeler, String method) {
        UnaryOperator<String> cell =
                key -> OutputParser.trimmed(cells.apply(key).replace("\u200B", ""));
        String item = cell.apply("item").toLowerCase(Locale.ROOT);
        String trial = cell.apply("trial").toLowerCase(Locale.ROOT);
        boolean blind = trial.isEmpty() && references.isEmpty();
        String id = trial.isEmpty() ? item : byTrial.get(List.of(trial, cell.apply("criterion")));
        if (id == null || (!item.isEmpty() && !item.equals(id))) {
            problem(
                    "trial " + line,
                    line,
                    "the packet has no such item for trial " + Text.quote(trial) + " and criterion "
                            + Text.quote(cell.apply("criterion")),
                    "name a judgment that waits on a label, by item or else by trial and criterion");
            return;
        }
        String verdict = cell.apply("verdict");
        String score = cell.apply("score");
        String reason = OutputParser.normalized(cell.apply("reason"));
        if (!known(line, id)) {
            return;
        }
        if (!verdict.isEmpty() || !score.isEmpty()) {
            labels.put(
                    id,
                    new Label(
                            id,
                            labeler,
                            method,
                            verdict(line, id, verdict),
                            score(line, id, score),
                            reason,
                            blind ? null : references));
            references.forEach(reference -> requireRow(line, id, reference));
        } else if (!reason.isEmpty()) {
            problem(id, line, id + " has a reason and no verdict", "write unknown if it cannot be decided");
        }
    }

    private void requireRow(int line, String id, String reference) {
        TrialRecord trial = result.trial(requireNonNull(packet.items().get(id)).trial());
        Matcher row = Pattern.compile(trial.id() + "/(?:attempt|(evidence|exchange)#([1-9]\\d{0,8}))")
                .matcher(reference);
        if (!row.matches()
                || (row.group(1) != null
                        && Integer.parseInt(row.group(2))
                                > (row.group(1).equals("evidence")
                                        ? trial.evidence().size()
                                        : trial.exchanges().get().size()))) {
            problem(
                    "reference " + reference,
                    line,
                    Text.quote(reference) + " is no row of trial " + trial.id(),
                    "cite one like %s/attempt or %s/evidence#1".formatted(trial.id(), trial.id()));
        }
    }

    private boolean known(int line, String id) {
        if (packet.items().containsKey(id)) {
            Integer first = lines.putIfAbsent(id, line);
            if (first != null) {
                problem(id, line, id + " is repeated", "keep this one or the one on line " + first);
            }
            return first == null;
        }
        if (id.matches("item-\\p{XDigit}+-\\d+") && !id.startsWith(packet.prefix())) {
            problem("packet", line, id + " is an item of another packet", "name the grading whose packet was labelled");
        } else {
            String what = id.isEmpty() ? "the row names no item" : "the packet has no item " + Text.quote(id);
            problem(id, line, what, "leave the ids as the packet has them, such as " + packet.prefix() + "1");
        }
        return false;
    }

    private @Nullable Verdict verdict(int line, String id, String typed) {
        if (typed.equalsIgnoreCase("yes") || typed.equalsIgnoreCase("no")) {
            return typed.equalsIgnoreCase("yes") ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL;
        }
        for (Verdict verdict : Verdict.values()) {
            if (verdict != Verdict.MEASURED && verdict.toString().equalsIgnoreCase(typed)) {
                return verdict;
            }
        }
        if (!typed.isEmpty()) {
            problem("verdict " + typed, line, id + " has the verdict " + Text.quote(typed), "write yes, no or unknown");
        }
        return null;
    }

    /** A comma is a decimal comma. A rating outside the criterion's own scale is taken, and is unknown. */
    private @Nullable Double score(int line, String id, String typed) {
        double score = SCORE.matcher(typed).matches() ? Double.parseDouble(typed.replace(',', '.')) : Double.NaN;
        ScoreRule rule = requireNonNull(packet.items().get(id)).rule();
        if (rule.scale() == null ? rule.range().contains(score) : Double.isFinite(score)) {
            return score;
        }
        if (!typed.isEmpty()) {
            problem(
                    "score " + typed,
                    line,
                    id + " has the score " + Text.quote(typed),
                    "write a number from " + rule.range());
        }
        return null;
    }

    private void problem(String kind, int line, String what, String fix) {
        origin.problems().addOnce(kind, origin.name(), line, what, fix);
    }
}
