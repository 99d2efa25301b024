package dev.study.interchange.internal.logs;

import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Exports one arm of a graded result as an Inspect log in JSON, written a sample at a time. */
public final class InspectExport implements Closeable {
    /** Inspect lists only the JSON files whose names begin so. */
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH-mm-ss").withZone(ZoneOffset.UTC);

    private final Result result;
    private final Grading grading;
    private final Manifest.Arm arm;
    private final String id;
    private final String model;
    private final Path file;
    private final Path spool;
    private final JsonGenerator samples;
    private final Map<String, Map<Verdict, Integer>> counts = new LinkedHashMap<>();
    private final Map<String, Double> measured = new LinkedHashMap<>();
    private final ArrayNode sampleIds = Json.array();
    private @Nullable ExportedUsage spent;
    private boolean spentUnknown;
    private int errors;
    private int unexecuted;

    /** {@code position} is the arm's, from 1. */
    public InspectExport(Result result, Grading grading, int position, Path folder) throws IOException {
        this.result = result;
        this.grading = grading;
        Manifest manifest = result.manifest();
        arm = manifest.definition().arms().get(position - 1);
        model = arm.driver().path("model").stringValueOpt().orElse("study/" + arm.name());
        id = Json.digest(List.of(grading.id(), position)).substring(0, 22);
        String task = plain(manifest.definition().name()) + "-" + plain(arm.name());
        file = Files.createDirectories(folder)
                .resolve(STAMP.format(Instant.parse(manifest.created())) + "_" + task + "_" + id + ".json");
        // The totals must stand before the samples, and are known only after them.
        spool = folder.resolve(id + ".draft");
        samples = Json.MAPPER.createGenerator(Files.newOutputStream(spool));
        samples.writeStartArray();
    }

    private static String plain(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9.]+", "-");
        return plain.substring(0, Math.min(plain.length(), 60));
    }

    public void add(TrialRecord trial, List<ExportedMessage> steps, List<Judgment> judgments) {
        if (trial.id().repetition() == 1) {
            sampleIds.add(trial.scenario().id());
        }
        ObjectNode sample = Json.object()
                .put("id", trial.scenario().id())
                .put("epoch", trial.id().repetition());
        JsonNode input = trial.scenario().goals().get(0).input();
        sample.set("input", isListOf(input, InspectExport::isMessage) ? input : Json.of(Json.text(input)));
        JsonNode target = trial.scenario().row().path("target");
        sample.set("target", target.isString() || isListOf(target, JsonNode::isString) ? target : Json.of(""));
        ArrayNode messages = sample.putArray("messages");
        steps.forEach(step -> say(messages, step));
        sample.set("output", output(trial));
        ObjectNode scores = sample.putObject("scores");
        ObjectNode metadata =
                sample.putObject("metadata").put("trial", trial.id().toString());
        metadata.set("row", trial.scenario().row());
        for (Judgment judgment : judgments) {
            counts.computeIfAbsent(judgment.criterion(), criterion -> new EnumMap<>(Verdict.class))
                    .merge(judgment.verdict(), 1, Integer::sum);
            if (judgment.verdict() == Verdict.UNKNOWN) {
                // Inspect's metrics would count any value at all as a 0.
                metadata.withObjectProperty("unknown").put(judgment.criterion(), judgment.reason());
            } else if (judgment.verdict() == Verdict.MEASURED && judgment.score() != null) {
                measured.merge(judgment.criterion(), judgment.score(), Double::sum);
                scores.putObject(judgment.criterion())
                        .put("value", judgment.score())
                        .put("explanation", judgment.reason());
            } else {
                ObjectNode score = scores.putObject(judgment.criterion())
                        .put("value", judgment.verdict() == Verdict.ACHIEVED ? "C" : "I")
                        .put("explanation", judgment.reason());
                if (judgment.score() != null) {
                    score.putObject("metadata").put("score", judgment.score());
                }
            }
        }
        Failure failure = trial.attempt().failure();
        if (failure != null) {
            metadata.set("failure", Json.of(failure));
            if (scores.isEmpty()) {
                errors++;
                String message = failure.cause() + ": " + failure.message();
                sample.putObject("error")
                        .put("message", message)
                        .put("traceback", message)
                        .put("traceback_ansi", message);
            }
        }
        addUsage(trial, sample);
        Json.MAPPER.writeValue(samples, wellFormed(sample));
    }

    private static boolean isListOf(JsonNode value, Predicate<JsonNode> item) {
        return value.isArray() && !value.isEmpty() && value.valueStream().allMatch(item);
    }

    private static boolean isMessage(JsonNode value) {
        return value.size() == 2
                && value.path("content").isString()
                && List.of("system", "user", "assistant")
                        .contains(value.path("role").stringValue(""));
    }

    /** Inspect refuses a whole log for one half of a character, such as a cut reply can end in. */
    private static JsonNode wellFormed(JsonNode value) {
        String text = Json.string(value);
        String mended = Text.wellFormed(text);
        return mended.equals(text) ? value : Json.parse(mended);
    }

    private void addUsage(TrialRecord trial, ObjectNode sample) {
        if (!trial.attempt().executed()) {
            unexecuted++;
            return;
        }
        sample.put("total_time", trial.attempt().duration() / 1_000.0);
        ExportedUsage used = ExportedUsage.of(result, trial).orElse(null);
        if (used == null) {
            spentUnknown |= trial.attempt().unmetered()
                    || !ExportedUsage.modelCalls(result, trial).isEmpty();
        } else {
            sample.set("model_usage", usage(used));
            spent = spent == null ? used : spent.plus(used);
        }
    }

    private JsonNode usage(ExportedUsage used) {
        ObjectNode byModel = Json.object();
        ObjectNode usage = byModel.putObject(model)
                .put("input_tokens", used.input() - used.cached() - used.written())
                .put("output_tokens", used.output())
                .put("total_tokens", used.input() + used.output())
                .put("input_tokens_cache_read", used.cached())
                .put("input_tokens_cache_write", used.written());
        if (used.usd() != null) {
            usage.put("total_cost", used.usd());
        }
        return byModel;
    }

    private static void say(ArrayNode messages, ExportedMessage step) {
        ObjectNode message = messages.addObject().put("role", step.role());
        if (step.thinking().isEmpty()) {
            message.put("content", step.text());
        } else {
            ArrayNode parts = message.putArray("content");
            parts.addObject().put("type", "reasoning").put("reasoning", step.thinking());
            parts.addObject().put("type", "text").put("text", step.text());
        }
        for (ExportedMessage.ToolUse tool : step.tools()) {
            message.withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", tool.id())
                    .put("function", tool.name())
                    .put("type", "function")
                    .set("arguments", tool.argumentsAsMapping());
            if (tool.result() != null) {
                ObjectNode answer = messages.addObject()
                        .put("role", "tool")
                        .put("tool_call_id", tool.id())
                        .put("function", tool.name())
                        .put("content", tool.result());
                if (tool.failed()) {
                    answer.putObject("error").put("type", "unknown").put("message", tool.result());
                }
            }
        }
    }

    private JsonNode output(TrialRecord trial) {
        ObjectNode output = Json.object().put("model", model);
        ArrayNode choices = output.putArray("choices");
        List<Observation> goals = trial.attempt().observations();
        Product product = goals.get(goals.size() - 1).product();
        if (product != null) {
            choices.addObject()
                    .put("stop_reason", product.partial() ? "unknown" : "stop")
                    .putObject("message")
                    .put("role", "assistant")
                    .put("content", Json.text(product.value()));
        }
        return output;
    }

    /** Writes the log, once every trial has been added. */
    public Path finish() throws IOException {
        samples.writeEndArray();
        samples.close();
        try (JsonGenerator out = Json.MAPPER.createGenerator(Files.newOutputStream(file));
                var in = Json.MAPPER.createParser(spool)) {
            out.writeStartObject();
            wellFormed(header()).forEachEntry(out::writePOJOProperty);
            out.writeName("samples");
            while (in.nextToken() != null) {
                out.copyCurrentEventExact(in);
            }
            out.writeEndObject();
        }
        return file;
    }

    /** Inspect reads a header only as far as the samples, and wants its members in this order. */
    private JsonNode header() {
        Manifest manifest = result.manifest();
        Manifest.Definition study = manifest.definition();
        ObjectNode header = Json.object().put("version", 2).put("status", unexecuted == 0 ? "success" : "cancelled");
        ObjectNode eval = header.putObject("eval")
                .put("eval_id", id)
                .put("run_id", result.id())
                .put("created", manifest.created())
                .put("task", study.name())
                .put("task_display_name", study.name() + ": " + arm.name())
                .put("task_id", id)
                .put("model", model);
        eval.putObject("dataset").put("samples", study.scenarios()).set("sample_ids", sampleIds);
        eval.putObject("config").put("epochs", study.repetitions());
        eval.putObject("metadata")
                .put("arm", arm.name())
                .put("seal", result.seal())
                .put("fingerprint", manifest.fingerprint())
                .put("grading", grading.id());
        ArrayNode scorers = eval.putArray("scorers");
        header.putObject("plan").put("name", arm.name());
        int total = study.scenarios() * study.repetitions();
        ArrayNode scores = header.putObject("results")
                .put("total_samples", total)
                .put("completed_samples", total - errors)
                .putArray("scores");
        counts.forEach((criterion, verdicts) -> {
            // Inspect works its metrics out again from these, after a score is edited.
            ObjectNode scorer = scorers.addObject().put("name", criterion);
            scorer.putArray("metrics")
                    .addObject()
                    .put("name", "inspect_ai/accuracy")
                    .putObject("options");
            scores.add(score(criterion, verdicts));
        });
        ObjectNode stats = header.putObject("stats").put("started_at", manifest.created());
        stats.put(
                "completed_at",
                Instant.parse(manifest.created()).plusMillis(result.elapsed()).toString());
        if (spent != null && !spentUnknown) {
            stats.set("model_usage", usage(spent));
        }
        return header;
    }

    /** Inspect's accuracy leaves out what was not scored, so the bounds that count it stand beside it. */
    private JsonNode score(String criterion, Map<Verdict, Integer> verdicts) {
        int achieved = verdicts.getOrDefault(Verdict.ACHIEVED, 0);
        int unknown = verdicts.getOrDefault(Verdict.UNKNOWN, 0);
        int scored = achieved + verdicts.getOrDefault(Verdict.UNSUCCESSFUL, 0);
        Map<String, Double> metrics = new LinkedHashMap<>();
        if (scored > 0) {
            metrics.put("accuracy", (double) achieved / scored);
        }
        Double sum = measured.get(criterion);
        if (sum != null) {
            metrics.put("mean", sum / verdicts.getOrDefault(Verdict.MEASURED, 1));
        } else if (unknown > 0) {
            metrics.put("accuracy_low", (double) achieved / (scored + unknown));
            metrics.put("accuracy_high", (double) (achieved + unknown) / (scored + unknown));
        }
        ObjectNode score = Json.object().put("name", criterion).put("scorer", criterion);
        metrics.forEach((name, value) -> score.withObjectProperty("metrics")
                .putObject(name)
                .put("name", name)
                .put("value", value));
        return score;
    }

    @Override
    public void close() throws IOException {
        samples.close();
        Files.deleteIfExists(spool);
    }
}
