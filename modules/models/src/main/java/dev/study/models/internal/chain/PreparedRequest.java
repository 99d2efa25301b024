package dev.study.models.internal.chain;

import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Reading;
import dev.study.core.meter.Source;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelCatalog;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.models.internal.provider.TokenPrice;
import dev.study.models.internal.wire.Billing;
import dev.study.models.internal.wire.ChatRoute;
import dev.study.models.internal.wire.WireRoute;
import java.math.BigDecimal;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A model request as it will be sent: its output is capped, and the most that it can cost is known.
 *
 * @param headers any that its caller adds to the provider's
 * @param query what its caller adds to the address's query, or empty
 * @param mostPrompt what its caller knows to be the most prompt tokens, where its bytes do not bound them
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
        String query,
        @Nullable Reading reading,
        long mostPrompt) {

    /** The window that is reserved for a model of which none is known. Next to no model has a larger one. */
    private static final long LARGEST_WINDOW = 2L << 20;

    /** The tokens of a reply that a forecast assumes. */
    private static final long USUAL_REPLY = 500;

    /** Shapes {@code body}, which is changed in place. */
    public static PreparedRequest of(
            ModelProvider provider,
            WireRoute route,
            Role role,
            ContextWindow room,
            ObjectNode body,
            Map<String, String> headers) {
        ContextWindow fitted = provider.fitted(provider.policy().room(role, room), route.model(body));
        WireRoute.CostBounds shape = route.shape(body, provider.shaping(fitted));
        return new PreparedRequest(
                provider, route, role, fitted, body, Json.bytes(body), shape, headers, "", null, Long.MAX_VALUE);
    }

    /** A chat, as a request at {@code route}. */
    public static PreparedRequest of(
            ModelProvider provider, ChatRoute route, Role role, ContextWindow room, Chat chat) {
        return of(provider, route, role, room, route.encode(chat), Map.of());
    }

    public PreparedRequest measured(Reading size) {
        return new PreparedRequest(provider, route, role, room, body, bytes, shape, headers, query, size, mostPrompt);
    }

    public PreparedRequest withQuery(String added) {
        return new PreparedRequest(
                provider, route, role, room, body, bytes, shape, headers, added, reading, mostPrompt);
    }

    public PreparedRequest withPromptAtMost(long tokens) {
        return new PreparedRequest(provider, route, role, room, body, bytes, shape, headers, query, reading, tokens);
    }

    URI url() {
        URI url = ServerUrls.below(provider.url(), route.path());
        return query.isEmpty() ? url : URI.create(url + (url.getRawQuery() == null ? "?" : "&") + query);
    }

    public String model() {
        return route.model(body);
    }

    public boolean streamed() {
        return route.streamed(body);
    }

    /** The prices that can apply to it. */
    public Optional<TokenPrice> price() {
        if (route.free()) {
            return Optional.of(new TokenPrice(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO));
        }
        return provider.price(model()).map(price -> price.within(Billing.asked(body)));
    }

    /** What it cost: as the provider reports that, else by its counts and prices. {@code end} is the reply's. */
    Optional<TokenPrice.Charge> charge(Reply.Counts counts, JsonNode end) {
        Billing served = Billing.asked(body).served(end);
        return Optional.ofNullable(served.reportedUsd())
                .map(usd -> new TokenPrice.Charge(usd, Map.of("reported", usd.toPlainString())))
                .or(() -> price().map(price -> price.charge(counts, served)));
    }

    /** A rough cost, for a prompt of four bytes to a token and a reply of the usual length. */
    public Optional<BigDecimal> likelyUsd() {
        var counts = new Reply.Counts(bytes.length / 4, Math.min(shape.cap(), USUAL_REPLY), 0, 0);
        return charge(counts, MissingNode.getInstance()).map(TokenPrice.Charge::usd);
    }

    /** The setting that gave its cap: one of the room's, or the request's own field. */
    String capSetting() {
        if (shape.cap() == room.output()) {
            return role == Role.SUMMARY ? "room.recap" : "room.output";
        }
        return route.capField(body);
    }

    /** The most output tokens of one answer, with any reasoning that its cap leaves out. */
    long answerBound() {
        if (route.uncapped()) {
            return provider.listed(model())
                    .map(ModelCatalog.Entry::output)
                    .filter(most -> most > 0)
                    .orElseGet(this::window);
        }
        return provider.capsReasoning() || route.role().isPresent() ? shape.cap() : Amount.sum(shape.cap(), window());
    }

    /** The most output tokens of all its answers together. */
    public long outputBound() {
        long each = answerBound();
        return each > Long.MAX_VALUE / shape.answers() ? Long.MAX_VALUE : each * shape.answers();
    }

    private long window() {
        return room.context() != null
                ? room.context()
                : provider.listed(model())
                        .map(ModelCatalog.Entry::window)
                        .filter(window -> window > 0)
                        .orElse(LARGEST_WINDOW);
    }

    /**
     * The most prompt tokens. A token covers at least a byte, so bytes bound them, with room for what a server's
     * template adds. A prompt that is not all in its bytes may fill the model's window, as far as one request may use it.
     */
    public long promptBound(long requestLimit) {
        Long context = room.context();
        if (!shape.bounded()) {
            return Math.min(
                    mostPrompt,
                    context != null ? context : Math.max(1, Math.min(window(), requestLimit - outputBound())));
        }
        long bound = bytes.length + route.templateTokens(body);
        return context == null ? bound : Math.min(bound, context);
    }

    /**
     * What to reserve from the meter: its ceilings, plus the most by which this model's token count has exceeded
     * Study's bound.
     */
    public Ask ask(Limits request, Source source) {
        if (route.free()) {
            return new Ask(role, 0, bytes.length, BigDecimal.ZERO, Long.MAX_VALUE, true, source, reading);
        }
        long prompt = promptBound(request.tokens());
        boolean atLimit = !shape.bounded() && room.context() == null && prompt < Math.min(window(), mostPrompt);
        // A reply that is fed again was admitted before, and what was learned since must not refuse it now.
        long grown = Amount.sum(
                prompt,
                atLimit || source == Source.RESUME ? 0 : provider.health().excess(model()));
        BigDecimal usd = price().map(price -> price.ceiling(grown, outputBound())
                        .add(price.ofSearches(Billing.asked(body).searches())))
                .orElse(null);
        return new Ask(
                role, Amount.sum(grown, outputBound()), bytes.length, usd, Long.MAX_VALUE, true, source, reading);
    }
}
