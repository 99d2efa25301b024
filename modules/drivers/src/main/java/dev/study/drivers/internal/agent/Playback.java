package dev.study.drivers.internal.agent;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.dataset.Fields;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.meter.Reading;
import dev.study.models.chat.Message;
import dev.study.models.internal.chain.Prepared;
import dev.study.models.internal.provider.Health;
import dev.study.models.internal.provider.Policy;
import dev.study.models.internal.provider.Price;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.provider.Upkeep;
import dev.study.models.internal.wire.Wire;
import dev.study.models.transport.Transport;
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
 * Plays a script in one trial, in place of the network. Its place moves with each request that the agent makes, not
 * with each that arrives here, since a recording may answer some.
 */
final class Playback implements Transport {
    private static final String NAME = "script";
    static final String MODEL = "replies";

    /** For the arm's own provider, which is only asked about: each trial sends through one of its own. */
    static final Transport UNCUED = (request, onCancel) -> {
        throw new IllegalStateException("a script is played only in a trial");
    };

    private final Script script;
    private final Trial trial;
    private final Map<String, String> results = new HashMap<>();
    private int played;
    private byte[] next = new byte[0];

    Playback(Script script, Trial trial) {
        this.script = script;
        this.trial = trial;
    }

    /** A provider that is free, and whose address is never opened. */
    static Provider provider(Transport transport) {
        var free = new Price(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);
        return new Provider(
                NAME,
                Wire.OLLAMA,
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
                new Health(),
                Policy.NONE,
                Upkeep.NONE);
    }

    void heard(Message.ToolResult result) {
        results.put(result.call().name(), result.text());
        results.put(result.call().id(), result.text());
    }

    /** Makes ready the reply to a request that is about to be made. */
    void cue(Prepared request, Function<String, JsonNode> values) {
        if (played == script.size()) {
            throw fail("the script has run out: request %d has no reply".formatted(played + 1));
        }
        Reading reading = requireNonNull(request.reading());
        next = script.reply(
                played++,
                field -> field.startsWith(Script.TOOLS + ".") ? quote(field) : values.apply(field),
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
                path.length == 2 ? StringNode.valueOf(result) : Fields.find(Json.parseOrMissing(result), path[2]);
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
