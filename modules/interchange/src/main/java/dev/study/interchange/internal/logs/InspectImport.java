package dev.study.interchange.internal.logs;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.series.ImportedResultWriter;
import dev.study.core.result.Manifest;
import dev.study.grading.internal.assertion.ImportedScoreGrader;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a sealed result of an Inspect log, with a rubric that reads the log's own scores. */
public final class InspectImport {
    private static final String UNSEEN = "[not in the log]";
    private static final int MOST_SCORERS = 1_000;

    /** What a scorer's values were like, from the plainest to the least. */
    private enum Scale {
        UNSCORED,
        VERDICTS,
        FRACTIONS,
        OPEN
    }

    /** {@code notes} say what the user should know about the result. */
    public record ImportOutcome(Path result, List<String> notes) {}

    private final JsonNode header;
    private final JsonNode eval;
    private final Map<String, BigDecimal> passMarks;
    private final Map<String, Scale> scorers = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    private InspectImport(JsonNode header, Map<String, BigDecimal> passMarks) {
        this.header = header;
        this.eval = header.path("eval");
        this.passMarks = passMarks;
    }

    /** {@code place} gives the folder for the result's id. Nothing is left there when the log is refused. */
    public static ImportOutcome of(Path file, Function<String, Path> place, Map<String, BigDecimal> passMarks) {
        try (InspectLog log = InspectLog.open(file)) {
            return new InspectImport(log.header(), passMarks).write(file, log, place);
        } catch (IOException | JacksonException | IllegalArgumentException e) {
            throw StudyException.config("cannot import " + file + ": " + Text.reason(e));
        }
    }

    private ImportOutcome write(Path file, InspectLog log, Function<String, Path> place) throws IOException {
        if (!eval.path("task").isString() || !eval.path("model").isString()) {
            throw new IOException("it is not an Inspect log, which names its eval.task and eval.model");
        }
        if (header.path("version").asInt(2) != 2) {
            throw new IOException("it is a log of version " + header.path("version") + ", and Study reads version 2");
        }
        int epochs = Math.max(1, eval.at("/config/epochs").asInt(1));
        String status = Text.shorten(header.path("status").asString("started"), 40);
        try (var result = new ImportedResultWriter(place, arm(), epochs)) {
            eval.at("/dataset/sample_ids").forEach(id -> result.plan(Json.text(id)));
            log.forEachSample(json -> add(result, json));
            long planned = plannedCount(epochs);
            for (int unnamed = 1; result.scenarios() < planned; unnamed++) {
                result.plan("unlogged-" + unnamed);
            }
            if (result.scenarios() == 0) {
                throw new IOException("it plans no sample and holds none");
            }
            if (result.missing() > 0) {
                notes.add("The log lacks " + Text.count(result.missing(), "planned sample") + "; each is unknown.");
            }
            Path sealed = result.seal(
                    eval.path("task").stringValue(),
                    new Manifest.Imported("Inspect", String.valueOf(file.getFileName()), Sha256.of(file), status),
                    rubric(),
                    Json.object().put("input", UNSEEN).put("target", UNSEEN),
                    Failure.of(
                            status.equals("error") ? Cause.INFRASTRUCTURE : Cause.INTERRUPTED,
                            "the sample was planned and is not in the log, whose status is " + Text.quote(status)));
            return new ImportOutcome(sealed, List.copyOf(notes));
        }
    }

    /** The model's arguments and address are left behind, since they can hold a key. */
    private Manifest.Arm arm() {
        String model = eval.path("model").stringValue();
        ObjectNode driver = Json.object().put("imported", "inspect").put("model", model);
        ArrayNode solvers = driver.putArray("solvers");
        header.at("/plan/steps").forEach(step -> solvers.add(step.path("solver").asString("")));
        return new Manifest.Arm(model, driver);
    }

    private void add(ImportedResultWriter result, JsonNode json) throws IOException {
        var sample = new InspectSample(json);
        if (!json.hasNonNull("id") || sample.epoch() < 1) {
            throw new IOException("a sample has no id, or an epoch below 1");
        }
        sample.scores()
                .forEach((name, score) ->
                        scorers.merge(name, scale(score.path("value")), (a, b) -> a.compareTo(b) > 0 ? a : b));
        if (scorers.size() > MOST_SCORERS) {
            throw new IOException("it has more than the limit of 1,000 scorers");
        }
        result.add(sample.id(), sample.epoch(), sample.row(), sample.ran());
    }

    private static Scale scale(JsonNode value) {
        if (value.isNull() || value.stringValue("").equals("NaN")) {
            return Scale.UNSCORED;
        }
        BigDecimal number = ImportedScoreGrader.number(value).orElse(BigDecimal.ZERO);
        if (!ImportedScoreGrader.isFraction(number)) {
            return Scale.OPEN;
        }
        return ImportedScoreGrader.isPartial(number) ? Scale.FRACTIONS : Scale.VERDICTS;
    }

    /** How many samples an older log planned. A newer one lists them. */
    private long plannedCount(int epochs) {
        if (eval.at("/dataset/sample_ids").isArray()) {
            return 0;
        }
        if (header.at("/results/total_samples").isNumber()) {
            return header.at("/results/total_samples").asLong(0) / epochs;
        }
        JsonNode chosen = eval.at("/config/sample_id");
        if (!chosen.isMissingNode() && !chosen.isNull()) {
            return chosen.isArray() ? chosen.size() : 1;
        }
        long all = eval.at("/dataset/samples").asLong(0);
        JsonNode limit = eval.at("/config/limit");
        if (limit.isArray()) {
            return Math.min(all, limit.path(1).asLong(all)) - limit.path(0).asLong(0);
        }
        return limit.isNumber() ? Math.min(all, limit.asLong(all)) : all;
    }

    private JsonNode rubric() {
        // A scorer of mappings gives a lone NaN where it has no score, and that is no criterion of its own.
        Set<String> named = Set.copyOf(scorers.keySet());
        scorers.entrySet()
                .removeIf(scorer -> scorer.getValue() == Scale.UNSCORED
                        && named.stream().anyMatch(name -> name.startsWith(scorer.getKey() + "/")));
        scorers.replaceAll((name, scale) -> scale == Scale.UNSCORED ? Scale.VERDICTS : scale);
        for (JsonNode declared : eval.path("scorers")) {
            String name = declared.path("name").asString("score");
            // Scores are kept under a scorer's name without its package.
            String key = name.substring(name.lastIndexOf('/') + 1);
            if (scorers.keySet().stream()
                    .map(seen -> seen + "/")
                    .noneMatch(seen -> seen.startsWith(key + "/") || seen.startsWith(name + "/"))) {
                scorers.put(key, Scale.VERDICTS);
            }
        }
        if (scorers.isEmpty()) {
            scorers.put("score", Scale.VERDICTS);
            notes.add("The log has no scores. Grade it with study grade --rubric FILE.");
        }
        for (String marked : passMarks.keySet()) {
            if (!scorers.containsKey(marked)) {
                throw StudyException.config("the log has no scorer " + Text.quote(marked) + "\n  fix: "
                        + Node.suggest(marked, scorers.keySet()));
            }
        }
        ObjectNode rubric = Json.object();
        ArrayNode criteria = rubric.putArray("criteria");
        scorers.forEach((name, scale) -> criteria.addObject()
                .put("id", name.isBlank() ? "score" : name)
                .set("assertion", assertion(name, scale)));
        return rubric;
    }

    private JsonNode assertion(String scorer, Scale scale) {
        ObjectNode assertion = Json.object().put("imported", scorer);
        if (passMarks.containsKey(scorer)) {
            return assertion.put("pass", passMarks.get(scorer));
        }
        if (scale != Scale.VERDICTS) {
            notes.add("%s gave %s unknown. To decide them, import with --pass %s."
                    .formatted(
                            Text.quote(scorer),
                            scale == Scale.OPEN
                                    ? "values outside 0 to 1, so all its scores are"
                                    : "partial credit, and those scores are",
                            ShellQuoting.quote(scorer + "=MARK")));
        }
        // On a scale from 1 to 5, a 1 is no pass.
        return scale == Scale.OPEN ? assertion : assertion.put("pass", 1).put("fail", 0);
    }
}
