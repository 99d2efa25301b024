package dev.study.api.interchange;

import dev.study.api.Transcript;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.models.chat.ToolCall;
import dev.study.report.internal.interchange.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Tells a trial as one conversation: from its exchanges where they were recorded, else from its goals and evidence. */
final class Conversation {
    private final List<Step> steps = new ArrayList<>();

    /** The tool calls that no step has shown yet. */
    private final List<Evidence> tools;

    private List<Transcript.Said> lastRequest = List.of();
    private int unnamedCalls;

    private Conversation(Transcript transcript) {
        tools = new ArrayList<>(
                transcript.evidence().stream().filter(Conversation::isTool).toList());
    }

    static List<Step> of(Result result, TrialRecord trial) {
        Transcript transcript = Transcript.of(result, trial.id(), List.of());
        var conversation = new Conversation(transcript);
        if (result.manifest().imported() != null) {
            trial.evidence().forEach(conversation::addImported);
        }
        if (conversation.steps.isEmpty()) {
            List<Observation> observed = trial.attempt().observations();
            for (int i = 0; i < observed.size() && (i == 0 || observed.get(i).executed()); i++) {
                conversation.add(trial.scenario().goals().get(i), i == 0, observed.get(i), transcript.exchanges());
            }
        }
        return conversation.steps;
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
            Step asked = steps.remove(steps.size() - 1);
            List<Step.ToolUse> uses =
                    Stream.concat(asked.tools().stream(), Stream.of(use(row))).toList();
            steps.add(new Step("assistant", asked.text(), "", uses, null));
        }
    }

    private void add(Goal goal, boolean first, Observation observed, List<Transcript.Turn> all) {
        List<Transcript.Turn> turns = all.stream()
                .filter(turn -> turn.exchange().goal() == null
                        ? first
                        : goal.id().equals(turn.exchange().goal()))
                .filter(Conversation::answered)
                .toList();
        if (turns.isEmpty()) {
            steps.add(Step.of("user", Json.text(goal.input())));
        }
        turns.forEach(this::add);
        for (Iterator<Evidence> rows = tools.iterator(); rows.hasNext(); ) {
            Evidence row = rows.next();
            if (row.goal() == null || goal.id().equals(row.goal())) {
                steps.add(new Step("assistant", "", "", List.of(use(row)), null));
                rows.remove();
            }
        }
        if (observed.product() != null) {
            JsonNode output = observed.product().value();
            Step last = steps.get(steps.size() - 1);
            // A program's output need not be its model's last reply.
            boolean shown = last.role().equals("assistant")
                    && (last.text().strip().equals(Json.text(output).strip())
                            || Json.parseOrMissing(last.text()).equals(output));
            if (!shown) {
                steps.add(Step.of("assistant", Json.text(output)));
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
        List<Step.ToolUse> uses = turn.reply().calls().stream().map(this::use).toList();
        steps.add(new Step("assistant", turn.reply().text(), turn.reply().thinking(), uses, turn.usage()));
    }

    /** Whether the agent itself put these words in the model's mouth. */
    private boolean isExample(List<Transcript.Said> request, int at) {
        String text = request.get(at).text().strip();
        return request.get(at).role().equals("assistant")
                && !text.isEmpty()
                && (at + 1 == request.size() || request.get(at + 1).role().equals("user"))
                && steps.stream()
                        .noneMatch(step -> step.role().equals("assistant")
                                && step.text().strip().equals(text));
    }

    private static Step said(String role, String text) {
        return Step.of(
                switch (role) {
                    case "system", "developer" -> "system";
                    case "assistant" -> role;
                    default -> "user";
                },
                text);
    }

    /** Not every wire gives a call an id, so its row is the first of that name with no other id. */
    private Step.ToolUse use(ToolCall call) {
        List<Evidence> named = tools.stream()
                .filter(row -> row.value().path("name").asString("").equals(call.name()))
                .toList();
        Evidence row = named.stream()
                .filter(same -> same.value().path("id").asString("").equals(call.id()))
                .findFirst()
                .orElse(named.isEmpty() ? null : named.get(0));
        if (row == null) {
            return new Step.ToolUse(idOf(call.id()), call.name(), call.arguments(), null, false);
        }
        tools.remove(row);
        Step.ToolUse seen = use(row);
        return new Step.ToolUse(seen.id(), call.name(), call.arguments(), seen.result(), seen.failed());
    }

    private String idOf(String given) {
        return given.isEmpty() ? "call-" + ++unnamedCalls : given;
    }

    private Step.ToolUse use(Evidence row) {
        JsonNode call = row.value();
        return new Step.ToolUse(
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
