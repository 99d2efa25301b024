package dev.study.interchange.internal;

import dev.study.api.Transcript;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.interchange.internal.logs.ExportedMessage;
import dev.study.models.chat.ToolCall;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Turns a trial into the steps of one conversation, for export: from its exchanges where they were recorded, else from
 * its goals and evidence.
 */
final class TrajectoryBuilder {
    private final List<ExportedMessage> steps = new ArrayList<>();

    /** The tool calls that no step has shown yet. */
    private final List<Evidence> tools;

    private List<Transcript.Said> lastRequest = List.of();
    private int unnamedCalls;

    private TrajectoryBuilder(Transcript transcript) {
        tools = new ArrayList<>(
                transcript.evidence().stream().filter(TrajectoryBuilder::isTool).toList());
    }

    static List<ExportedMessage> of(Result result, TrialRecord trial) {
        Transcript transcript = Transcript.of(result, trial.id(), List.of());
        var builder = new TrajectoryBuilder(transcript);
        if (result.manifest().imported() != null) {
            trial.evidence().forEach(builder::addImported);
        }
        if (builder.steps.isEmpty()) {
            List<Observation> observed = trial.attempt().observations();
            for (int i = 0; i < observed.size() && (i == 0 || observed.get(i).executed()); i++) {
                builder.add(trial.scenario().goals().get(i), i == 0, observed.get(i), transcript.exchanges());
            }
        }
        return builder.steps;
    }

    private static boolean isTool(Evidence row) {
        return row.event().equals("tool") || row.event().equals("denial");
    }

    private void addImported(Evidence row) {
        if (row.event().equals("message")) {
            steps.add(said(
                    row.value().path("role").asString(""),
                    row.value().path("text").asString("")));
        } else if (isTool(row) && !steps.isEmpty()) {
            ExportedMessage asked = steps.remove(steps.size() - 1);
            List<ExportedMessage.ToolUse> uses =
                    Stream.concat(asked.tools().stream(), Stream.of(use(row))).toList();
            steps.add(new ExportedMessage("assistant", asked.text(), "", uses, null));
        }
    }

    private void add(Goal goal, boolean first, Observation observed, List<Transcript.Turn> all) {
        List<Transcript.Turn> turns = all.stream()
                .filter(turn -> turn.exchange().goal() == null
                        ? first
                        : goal.id().equals(turn.exchange().goal()))
                .filter(TrajectoryBuilder::answered)
                .toList();
        if (turns.isEmpty()) {
            steps.add(ExportedMessage.of("user", Json.text(goal.input())));
        }
        turns.forEach(this::add);
        for (Iterator<Evidence> rows = tools.iterator(); rows.hasNext(); ) {
            Evidence row = rows.next();
            if (row.goal() == null || goal.id().equals(row.goal())) {
                steps.add(new ExportedMessage("assistant", "", "", List.of(use(row)), null));
                rows.remove();
            }
        }
        if (observed.product() != null) {
            JsonNode output = observed.product().value();
            ExportedMessage last = steps.get(steps.size() - 1);
            // A program's output need not be its model's last reply.
            boolean shown = last.role().equals("assistant")
                    && (last.text().strip().equals(Json.text(output).strip())
                            || Json.parseOrMissing(last.text()).equals(output));
            if (!shown) {
                steps.add(ExportedMessage.of("assistant", Json.text(output)));
            }
        }
    }

    private static boolean answered(Transcript.Turn turn) {
        Exchange exchange = turn.exchange();
        return exchange.role() == Role.AGENT
                && exchange.status() != null
                && exchange.status() / 100 == 2
                && turn.usage() != null
                && turn.usage().call() != null;
    }

    /** A request repeats the conversation so far. Replies and tool results in it have been shown where they arose. */
    private void add(Transcript.Turn turn) {
        List<Transcript.Said> request = turn.messages();
        int same = 0;
        while (same < Math.min(request.size(), lastRequest.size())
                && request.get(same).equals(lastRequest.get(same))) {
            same++;
        }
        for (int i = same; i < request.size(); i++) {
            Transcript.Said message = request.get(i);
            boolean echo = i == same && same == lastRequest.size();
            if (lastRequest.isEmpty()
                    || !List.of("assistant", "tool").contains(message.role())
                    || (!echo && isExample(request, i))) {
                steps.add(said(message.role(), message.text()));
            }
        }
        lastRequest = request;
        List<ExportedMessage.ToolUse> uses =
                turn.reply().calls().stream().map(this::use).toList();
        steps.add(new ExportedMessage(
                "assistant", turn.reply().text(), turn.reply().thinking(), uses, turn.usage()));
    }

    /** Whether this assistant message was written by the agent, as an example, and not by the model. */
    private boolean isExample(List<Transcript.Said> request, int at) {
        String text = request.get(at).text().strip();
        return request.get(at).role().equals("assistant")
                && !text.isEmpty()
                && (at + 1 == request.size() || request.get(at + 1).role().equals("user"))
                && steps.stream()
                        .noneMatch(step -> step.role().equals("assistant")
                                && step.text().strip().equals(text));
    }

    private static ExportedMessage said(String role, String text) {
        return ExportedMessage.of(
                switch (role) {
                    case "system", "developer" -> "system";
                    case "assistant" -> role;
                    default -> "user";
                },
                text);
    }

    /** Not every wire gives a call an id, so its row is the first of that name with no other id. */
    private ExportedMessage.ToolUse use(ToolCall call) {
        List<Evidence> named = tools.stream()
                .filter(row -> row.value().path("name").asString("").equals(call.name()))
                .toList();
        Evidence row = named.stream()
                .filter(same -> same.value().path("id").asString("").equals(call.id()))
                .findFirst()
                .orElse(named.isEmpty() ? null : named.get(0));
        if (row == null) {
            return new ExportedMessage.ToolUse(idOf(call.id()), call.name(), call.arguments(), null, false);
        }
        tools.remove(row);
        ExportedMessage.ToolUse seen = use(row);
        return new ExportedMessage.ToolUse(seen.id(), call.name(), call.arguments(), seen.result(), seen.failed());
    }

    private String idOf(String given) {
        return given.isEmpty() ? "call-" + ++unnamedCalls : given;
    }

    private ExportedMessage.ToolUse use(Evidence row) {
        JsonNode call = row.value();
        return new ExportedMessage.ToolUse(
                idOf(call.path("id").asString("")),
                call.path("name").asString(""),
                call.hasNonNull("arguments") ? call.path("arguments") : Json.object(),
                Stream.of("value", "error", "reason")
                        .filter(call::hasNonNull)
                        .map(key -> Json.text(call.path(key)))
                        .findFirst()
                        .orElse(null),
                row.event().equals("denial") || !call.path("success").asBoolean(true));
    }
}
