package dev.study.interchange.internal.logs;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.series.ImportedResultWriter;
import dev.study.core.internal.series.ImportedResultWriter.ModelUse;
import dev.study.core.meter.Usage;
import dev.study.grading.internal.assertion.ImportedScoreGrader;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One epoch of one sample of an Inspect log, in Study's terms. */
record InspectSample(JsonNode sample) {
    private static final List<String> ATTACHED = List.of("attachment://", "tc://");

    String id() {
        return Json.text(sample.path("id"));
    }

    int epoch() {
        return sample.path("epoch").asInt(1);
    }

    JsonNode row() {
        ObjectNode row = Json.object();
        JsonNode input = sample.path("input");
        if (input.isArray()) {
            ArrayNode messages = row.putArray("input");
            for (JsonNode message : input) {
                messages.addObject()
                        .put("role", message.path("role").asString("user"))
                        .put("content", text(message.path("content")));
            }
        } else {
            row.put("input", text(input));
        }
        Stream.of("target", "choices", "metadata")
                .filter(sample::hasNonNull)
                .forEach(key -> row.set(key, sample.get(key)));
        return row;
    }

    /** Its scores by criterion. A score whose value is a mapping gives one for each key. */
    Map<String, JsonNode> scores() {
        Map<String, JsonNode> scores = new LinkedHashMap<>();
        sample.path("scores").forEachEntry((scorer, score) -> {
            if (score.path("value").isObject()) {
                score.path("value").forEachEntry((key, value) -> put(scores, scorer + "/" + key, value, score));
            } else {
                put(scores, scorer, score.path("value"), score);
            }
        });
        return scores;
    }

    private void put(Map<String, JsonNode> scores, String name, JsonNode value, JsonNode score) {
        ObjectNode kept = Json.object().put("scorer", name);
        kept.set("value", value.isMissingNode() ? null : value);
        Stream.of("answer", "explanation")
                .filter(score::hasNonNull)
                .forEach(key -> kept.put(key, text(score.path(key))));
        scores.put(name, kept);
    }

    ImportedResultWriter.ImportedTrial ran() {
        Failure failure = failure();
        JsonNode said = sample.at("/output/choices/0/message/content");
        String output = text(said.isMissingNode() ? sample.at("/output/completion") : said);
        List<Map.Entry<String, JsonNode>> evidence = conversation();
        if (sample.hasNonNull("limit")) {
            evidence.add(Map.entry("limit", sample.path("limit")));
        }
        scores().values().forEach(score -> evidence.add(Map.entry(ImportedScoreGrader.EVENT, score)));
        List<ModelUse> calls = calls();
        boolean unmetered = calls.isEmpty() || !sample.path("error_retries").isEmpty();
        if (calls.isEmpty()) {
            sample.path("model_usage")
                    .forEachEntry(
                            (model, total) -> calls.add(new ModelUse(Role.AGENT, usage(model, total, false), -1)));
        }
        return new ImportedResultWriter.ImportedTrial(
                failure != null && output.isEmpty() ? null : StringNode.valueOf(output),
                failure,
                millis(),
                evidence,
                calls,
                unmetered);
    }

    /** A log does not say whose fault an error was, so none counts as the arm's own. */
    private @Nullable Failure failure() {
        if (sample.hasNonNull("error")) {
            String message = Text.shorten(text(sample.at("/error/message")), 2_000);
            return Failure.of(message.startsWith("CancelledError") ? Cause.INTERRUPTED : Cause.INFRASTRUCTURE, message);
        }
        return sample.hasNonNull("invalidation")
                ? Failure.of(Cause.INFRASTRUCTURE, "the sample was invalidated in Inspect")
                : null;
    }

    private List<Map.Entry<String, JsonNode>> conversation() {
        List<Map.Entry<String, JsonNode>> evidence = new ArrayList<>();
        Map<String, ObjectNode> asked = new HashMap<>();
        for (JsonNode message : sample.path("messages")) {
            String role = message.path("role").asString("user");
            String text = text(message.path("content"));
            ObjectNode answered = role.equals("tool") ? asked.remove(text(message.path("tool_call_id"))) : null;
            if (answered == null) {
                evidence.add(
                        Map.entry("message", Json.object().put("role", role).put("text", text)));
            } else if (message.hasNonNull("error")) {
                answered.put("success", false).put("error", text(message.at("/error/message")));
            } else {
                answered.put("success", true).put("value", text);
            }
            for (JsonNode call : message.path("tool_calls")) {
                ObjectNode row =
                        Json.object().put("id", text(call.path("id"))).put("name", text(call.path("function")));
                row.set("arguments", call.hasNonNull("arguments") ? call.path("arguments") : Json.object());
                asked.put(text(call.path("id")), row);
                evidence.add(Map.entry("tool", row));
            }
        }
        return evidence;
    }

    private JsonNode events() {
        return sample.has("events") ? sample.path("events") : sample.at("/transcript/events");
    }

    /** The calls that were sent. Those after scoring began are a judge's, and one read from the cache was not sent. */
    private List<ModelUse> calls() {
        List<ModelUse> calls = new ArrayList<>();
        Role role = Role.AGENT;
        for (JsonNode event : events()) {
            String kind = event.path("event").asString("");
            String type = event.path("type").asString("");
            if ((kind.equals("span_begin") && type.equals("scorers"))
                    || (kind.equals("step") && type.equals("scorer"))) {
                role = Role.JUDGE;
            } else if (kind.equals("model") && !event.path("cache").asString("").equals("read")) {
                boolean capped =
                        event.at("/output/choices/0/stop_reason").asString("").equals("max_tokens");
                JsonNode seconds =
                        event.hasNonNull("working_time") ? event.path("working_time") : event.at("/output/time");
                calls.add(new ModelUse(
                        role,
                        usage(text(event.path("model")), event.at("/output/usage"), capped),
                        seconds.isNumber() ? seconds.asDouble() * 1_000 : -1));
            }
        }
        return calls;
    }

    /** Inspect's input leaves out cached tokens, and its counts are all 0 when a provider reported none. */
    private static Usage usage(String model, JsonNode counts, boolean capped) {
        long cached = counts.path("input_tokens_cache_read").asLong(0);
        long written = counts.path("input_tokens_cache_write").asLong(0);
        long input = counts.path("input_tokens").asLong(0);
        long output = counts.path("output_tokens").asLong(0);
        long total = counts.path("total_tokens").asLong(0);
        BigDecimal usd = counts.path("total_cost").decimalValueOpt().orElse(null);
        if (input + output + cached + written == 0) {
            var call = new Usage.ModelCall(model, null, null, null, 0, capped, null, Map.of(), null);
            return new Usage(total > 0 ? total : null, null, usd, call);
        }
        // Older versions counted OpenAI's cached tokens in the input too, which their total gives away.
        long whole = total == input + output && cached <= input ? input : input + cached + written;
        var call = new Usage.ModelCall(model, whole, output, cached, written, capped, null, Map.of(), null);
        return new Usage(Math.max(total, whole + output), null, usd, call);
    }

    private long millis() {
        if (sample.path("total_time").isNumber()) {
            return Math.round(sample.path("total_time").asDouble() * 1_000);
        }
        JsonNode events = events();
        try {
            return Duration.between(time(events.path(0)), time(events.path(events.size() - 1)))
                    .toMillis();
        } catch (DateTimeParseException untimed) {
            return 0;
        }
    }

    private static OffsetDateTime time(JsonNode event) {
        return OffsetDateTime.parse(event.path("timestamp").asString(""));
    }

    /** Content as text. Reasoning is left out, and any other part that is not text stands as its type. */
    private String text(JsonNode content) {
        if (content.isArray()) {
            return content.valueStream()
                    .filter(part -> !part.path("type").asString("").equals("reasoning"))
                    .map(part -> part.has("text")
                            ? text(part.path("text"))
                            : "[" + part.path("type").asString("") + "]")
                    .collect(Collectors.joining("\n"));
        }
        String text = content.isMissingNode() || content.isNull() ? "" : Json.text(content);
        JsonNode attachments =
                sample.has("attachments") ? sample.path("attachments") : sample.at("/transcript/content");
        return ATTACHED.stream()
                .filter(text::startsWith)
                .findFirst()
                .flatMap(scheme ->
                        attachments.path(text.substring(scheme.length())).stringValueOpt())
                .orElse(text);
    }
}
