package dev.study.models.internal.chain;

import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Reading;
import dev.study.core.meter.Source;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.TokenPrice;
import dev.study.models.internal.wire.WireRoute;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A model request as it will be sent: its output is capped, and the most that it can cost is known.
 *
 * @param headers any that its caller adds to the provider's
 */
public record PreparedRequest(
        ModelProvider provider,
        WireRoute route,
        Role role,
        ContextWindow room,
        JsonNode body,
        byte[] bytes,
        WireRoute.CostBounds shape,
        Map<String, String> headers,
        @Nullable Reading reading) {

    private static final int PER_REQUEST = 256;
    private static final int PER_MESSAGE = 32;
    private static final int TOOL_PREAMBLE = 640;
    private static final int PER_TOOL = 64;

    /** Shapes {@code body}, which is changed in place. */
    public static PreparedRequest of(
            ModelProvider provider,
            WireRoute route,
            Role role,
            ContextWindow room,
            ObjectNode body,
            Map<String, String> headers) {
        WireRoute.CostBounds shape = route.shape(body, provider.shaping(room));
        return new PreparedRequest(provider, route, role, room, body, Json.bytes(body), shape, headers, null);
    }

    public PreparedRequest measured(Reading size) {
        return new PreparedRequest(provider, route, role, room, body, bytes, shape, headers, size);
    }

    public String model() {
        return body.path("model").stringValueOpt().orElse("");
    }

    public boolean streamed() {
        return route.streamed(body);
    }

    public Optional<TokenPrice> price() {
        return Optional.ofNullable(provider.prices().get(model()));
    }

    /** The setting that gave its cap: one of the room's, or the request's own field. */
    String capSetting() {
        if (shape.cap() == room.output()) {
            return role == Role.SUMMARY ? "room.recap" : "room.output";
        }
        return Stream.of("max_tokens", "max_completion_tokens", "max_output_tokens")
                .filter(body::has)
                .findFirst()
                .orElse("num_predict");
    }

    /** The most output tokens of all its answers together. */
    public long outputBound() {
        return shape.cap() > Long.MAX_VALUE / shape.answers() ? Long.MAX_VALUE : shape.cap() * shape.answers();
    }

    /**
     * The most prompt tokens. A token covers at least a byte, so bytes bound them, with room for what a server's
     * template adds. A prompt that is not all in its bytes may fill the context, else whatever one request may use.
     */
    public long promptBound(long requestLimit) {
        Long context = room.context();
        if (!shape.bounded()) {
            return context != null ? context : Math.max(1, requestLimit - outputBound());
        }
        JsonNode tools = body.path("tools");
        long bound = bytes.length
                + PER_REQUEST
                + (long) PER_MESSAGE
                        * (body.path("messages").size() + body.path("input").size())
                + (tools.isEmpty() ? 0 : TOOL_PREAMBLE + (long) PER_TOOL * tools.size() + reEscaping());
        return context == null ? bound : Math.min(bound, context);
    }

    /** Templates print tools and their calls as JSON again, with each of these characters as a six-byte escape. */
    private long reEscaping() {
        Stream<JsonNode> calls = body.path("messages").valueStream().map(message -> message.path("tool_calls"));
        return 5
                * Stream.concat(Stream.of(body.path("tools")), calls)
                        .filter(part -> !part.isEmpty())
                        .flatMapToInt(part -> Json.string(part).chars())
                        .filter(c -> c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029)
                        .count();
    }

    /**
     * What to reserve from the meter: its ceilings, plus the most by which this model's token count has exceeded
     * Study's bound.
     */
    public Ask ask(Limits request, Source source) {
        long prompt = promptBound(request.tokens());
        boolean atLimit = !shape.bounded() && room.context() == null;
        // A reply that is fed again was admitted before, and what was learned since must not refuse it now.
        long grown = Amount.sum(
                prompt,
                atLimit || source == Source.RESUME ? 0 : provider.health().excess(model()));
        BigDecimal usd =
                price().map(price -> price.ceiling(grown, outputBound())).orElse(null);
        return new Ask(
                role, Amount.sum(grown, outputBound()), bytes.length, usd, Long.MAX_VALUE, true, source, reading);
    }
}
