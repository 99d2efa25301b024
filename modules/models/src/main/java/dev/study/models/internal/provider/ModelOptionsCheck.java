package dev.study.models.internal.provider;

import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.RequestFields;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Checks the {@code options} that a study gives a model. */
public final class ModelOptionsCheck {
    private ModelOptionsCheck() {}

    public static void check(Node options, WireProtocol wire, ContextWindow room) {
        options.members().forEach((name, option) -> {
            if (wire == Wires.OLLAMA && !RequestFields.OLLAMA_OPTIONS.contains(name)) {
                option.problem(
                        "Ollama has no option " + Text.quote(name),
                        name.startsWith("max_")
                                ? "set room: {output: N}"
                                : Node.suggest(name, RequestFields.OLLAMA_OPTIONS));
            } else if (name.equals("num_ctx") && room.context() != null) {
                option.problem("num_ctx is already set by room.context", "remove one of them");
            } else if (RequestFields.RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
                option.problem(
                        Text.quote(name) + " is not an option: Study writes that part of the request", "remove it");
            } else if (option.present()) {
                checkValue(name, option, wire);
            }
        });
    }

    /** Ollama answers a value of the wrong type with a 500, which would be resent and charged in every trial. */
    private static void checkValue(String name, Node option, WireProtocol wire) {
        JsonNode value = option.json();
        if (RequestFields.CAPS.contains(name)) {
            if (!value.isIntegralNumber() || value.bigIntegerValue().signum() <= 0) {
                option.problem(
                        name + " must be a whole number above 0, since every reply has a cap",
                        "remove it, and set room: {output: N}");
            }
        } else if (name.equals("stop")) {
            if (wire == Wires.OLLAMA && !(value.isArray() && value.valueStream().allMatch(JsonNode::isString))) {
                option.problem("stop must be a list of texts", "write it like [\"END\"]");
            }
        } else if (RequestFields.OLLAMA_OPTIONS.contains(name) && !name.equals("use_mmap") && !value.isNumber()) {
            option.problem(
                    name + " must be a number, not " + Text.quote(Json.text(value)),
                    "write it like 1 or 0.7, without quotes");
        }
    }
}
