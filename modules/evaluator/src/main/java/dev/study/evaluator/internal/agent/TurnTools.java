package dev.study.evaluator.internal.agent;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.admission.CheckedDrafts;
import dev.study.evaluator.internal.request.BinaryContent;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists and runs the tools that an agent has in a turn. They are the same for a model, for the command-line client and
 * over MCP.
 */
final class TurnTools {
    /** What a call gave, and whether it was refused or found faults. */
    record Result(String text, boolean failed, Optional<Message.Image> screenshot) {
        Result(String text, boolean failed) {
            this(text, failed, Optional.empty());
        }
    }

    private TurnTools() {}

    /** Those that are of use in a phase. {@code submit} is only a model's, since a command answers on its stdout. */
    static List<Chat.Tool> offered(Turn.Phase phase, boolean submit) {
        List<String> names = new ArrayList<>(List.of(phase.collects() ? "observe" : "check", "read"));
        if (submit) {
            names.add("submit");
        }
        JsonNode all = Json.parse(AgentGuidance.resource("tools.json"));
        return names.stream()
                .map(name -> new Chat.Tool(
                        name,
                        all.path(name).path("description").asString(),
                        all.path(name).path("parameters")))
                .toList();
    }

    static Result call(Turn turn, String name, JsonNode arguments) {
        return switch (name) {
            case "observe" -> observe(turn, arguments);
            case "read" -> read(turn, Json.text(arguments.path("name")));
            case "check" -> check(turn, Json.text(arguments.path("draft")));
            default -> new Result("there is no tool " + Text.quote(name), true);
        };
    }

    static Result observe(Turn turn, JsonNode request) {
        JsonNode reply = turn.observe(request);
        takeBytes(reply.path("content"));
        return new Result(Json.string(reply), reply.has("refused"));
    }

    static Result read(Turn turn, String name) {
        return turn.read(name)
                .map(text -> name.matches("obs:\\d+") && text.contains("Base64")
                        ? withoutBytes(Json.parse(text))
                        : new Result(text, false))
                .orElseGet(() -> new Result(
                        Text.quote(name) + " is not among this turn's sources and facts; the index lists them", true));
    }

    private static Result withoutBytes(JsonNode content) {
        Optional<Message.Image> screenshot = takeBytes(content);
        return new Result(Json.string(content), false, screenshot);
    }

    /** Takes out of a fact's content what an agent would get as pages of Base64, and gives the screenshot. */
    private static Optional<Message.Image> takeBytes(JsonNode content) {
        BinaryContent.removeBytes(content);
        if (!(content instanceof ObjectNode fact) || !fact.has(ProbeResult.SCREENSHOT)) {
            return Optional.empty();
        }
        byte[] png =
                Base64.getDecoder().decode(fact.remove(ProbeResult.SCREENSHOT).asString());
        fact.put("screenshot", "taken");
        return Optional.of(new Message.Image("image/png", png));
    }

    static Result check(Turn turn, String draft) {
        List<Fault> faults = turn.check(draft);
        ObjectNode reply = Json.object().put("ok", faults.isEmpty()).set("diagnostics", Json.of(faults));
        return new Result(
                Json.string(faults.isEmpty() ? reply.put("receipt", CheckedDrafts.receipt(draft)) : reply),
                !faults.isEmpty());
    }
}
