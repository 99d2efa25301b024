package dev.study.drivers.internal.agent;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Reading;
import dev.study.models.chat.Message;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderHealth;
import dev.study.models.internal.provider.ProviderLifecycle;
import dev.study.models.internal.provider.ProviderPolicy;
import dev.study.models.internal.provider.TokenPrice;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import dev.study.spi.internal.Text;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Answers one trial's model requests from a script, in place of the network. Its position advances with each request
 * that the agent makes, not with each that arrives here, since a recording may answer some.
 */
final class ScriptedTransport implements Transport {
    private static final String NAME = "script";
    static final String MODEL = "replies";

    /** For the arm's own provider, which is only asked about: each trial sends through one of its own. */
    static final Transport UNUSED = (request, onCancel) -> {
        throw new IllegalStateException("a script is played only in a trial");
    };

    private final ScriptedReplies script;
    private final TrialContext trial;
    private final Map<String, String> results = new HashMap<>();
    private int played;
    private byte[] next = new byte[0];

    ScriptedTransport(ScriptedReplies script, TrialContext trial) {
        this.script = script;
        this.trial = trial;
    }

    /** A provider that is free, and whose address is never opened. */
    static ModelProvider provider(Transport transport) {
        var free = new TokenPrice(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);
        return new ModelProvider(
                NAME,
                Wires.OLLAMA,
                URI.create("http://script.invalid"),
                Map.of(),
                0,
                null,
                null,
                false,
                false,
                null,
                Map.of(MODEL, free),
                Json.object().put("name", NAME),
                transport,
                new ProviderHealth(),
                ProviderPolicy.NONE,
                ProviderLifecycle.NONE);
    }

    void noteToolResult(Message.ToolResult result) {
        results.put(result.call().name(), result.text());
        results.put(result.call().id(), result.text());
    }

    /** Makes ready the reply to a request that is about to be made. */
    void prepareReply(PreparedRequest request, Function<String, JsonNode> values) {
        if (played == script.size()) {
            throw fail("the script has run out: request %d has no reply".formatted(played + 1));
        }
        Reading reading = requireNonNull(request.reading());
        next = script.reply(
                played++,
                field -> field.startsWith(ScriptedReplies.TOOLS + ".") ? quote(field) : values.apply(field),
                Math.min(reading.estimate(), reading.projected()),
                request.shape().cap());
    }

    /** A result as the model was told it, or a part of one that is JSON. */
    private JsonNode quote(String field) {
        String[] path = field.split("\\.", 3);
        String result = results.get(path[1]);
        if (result == null) {
            throw fail("the script quotes {{" + field + "}}, and no such call was answered");
        }
        JsonNode value =
                path.length == 2 ? StringNode.valueOf(result) : RowFields.find(Json.parseOrMissing(result), path[2]);
        if (value.isMissingNode()) {
            throw fail("the script quotes {{" + field + "}}, which is not in " + Text.quote(result));
        }
        return value;
    }

    private FailureException fail(String message) {
        return trial.fail(Failure.of(Cause.INFRASTRUCTURE, message));
    }

    @Override
    public Transport.Response send(Transport.Request request, Consumer<Runnable> onCancel) {
        return new Transport.Response(
                200, Map.of("content-type", "application/x-ndjson"), new ByteArrayInputStream(next));
    }
}
