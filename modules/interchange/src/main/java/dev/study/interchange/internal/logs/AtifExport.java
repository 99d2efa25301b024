package dev.study.interchange.internal.logs;

import dev.study.core.Failure;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Usage;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Judgment;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Exports a trial as a trajectory in the Agent Trajectory Interchange Format, which allows custom keys only in
 * {@code extra}.
 */
public final class AtifExport {
    private AtifExport() {}

    public static JsonNode of(Result result, TrialRecord trial, List<ExportedMessage> steps, List<Judgment> judgments) {
        ObjectNode root =
                Json.object().put("schema_version", "ATIF-v1.6").put("session_id", result.id() + "-" + trial.id());
        ObjectNode agent = root.putObject("agent")
                .put("name", trial.arm())
                .put("version", result.manifest().fingerprint());
        JsonNode driver =
                result.manifest().definition().arms().get(trial.id().arm() - 1).driver();
        driver.path("model").stringValueOpt().ifPresent(model -> agent.put("model_name", model));
        ArrayNode list = root.putArray("steps");
        for (ExportedMessage step : steps) {
            list.add(step(list.size() + 1, step));
        }
        ExportedUsage.of(result, trial).ifPresent(spent -> root.set("final_metrics", metrics("total_", spent)));
        ObjectNode extra = root.putObject("extra")
                .put("result", result.id())
                .put("seal", result.seal())
                .put("trial", trial.id().toString())
                .put("scenario", trial.scenario().id())
                .put("executed", trial.attempt().executed());
        Failure failure = trial.attempt().failure();
        extra.set("failure", failure == null ? null : Json.of(failure));
        extra.set("judgments", Json.of(judgments));
        return root;
    }

    private static JsonNode step(int number, ExportedMessage step) {
        ObjectNode node = Json.object()
                .put("step_id", number)
                .put("source", step.role().equals("assistant") ? "agent" : step.role())
                .put("message", step.text());
        if (!step.thinking().isEmpty()) {
            node.put("reasoning_content", step.thinking());
        }
        for (ExportedMessage.ToolUse tool : step.tools()) {
            node.withArrayProperty("tool_calls")
                    .addObject()
                    .put("tool_call_id", tool.id())
                    .put("function_name", tool.name())
                    .set("arguments", tool.argumentsAsMapping());
            if (tool.result() != null) {
                node.withObjectProperty("observation")
                        .withArrayProperty("results")
                        .addObject()
                        .put("source_call_id", tool.id())
                        .put("content", tool.result());
            }
        }
        Usage usage = step.usage();
        if (usage != null && usage.call() != null) {
            node.put("model_name", usage.call().model());
            ExportedUsage.of(List.of(usage)).ifPresent(spent -> node.set("metrics", metrics("", spent)));
        }
        return node;
    }

    private static JsonNode metrics(String prefix, ExportedUsage spent) {
        ObjectNode metrics = Json.object()
                .put(prefix + "prompt_tokens", spent.input())
                .put(prefix + "completion_tokens", spent.output())
                .put(prefix + "cached_tokens", spent.cached());
        return spent.usd() == null ? metrics : metrics.put(prefix + "cost_usd", spent.usd());
    }
}
