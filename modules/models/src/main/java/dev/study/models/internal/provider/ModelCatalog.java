package dev.study.models.internal.provider;

import dev.study.core.internal.io.Json;
import dev.study.models.internal.Memoizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The prices and limits of well-known models, from the tables that {@code tools/refresh_catalog.py} writes. A model is
 * found by its exact name only, since a similar name can cost ten times as much.
 */
public final class ModelCatalog {
    /**
     * What is known of one model.
     *
     * @param window the most tokens of a prompt, or 0 when that is not known
     * @param output the most tokens of a reply, or 0 when that is not known
     * @param responsesOnly it is served on OpenAI's Responses route and not as a chat completion
     */
    public record Entry(TokenPrice price, long window, long output, boolean responsesOnly) {}

    private static final Memoizer<String, Map<String, Entry>> TABLES = new Memoizer<>(ModelCatalog::load);

    private ModelCatalog() {}

    /** {@code provider} is the name of a built-in one. */
    public static Optional<Entry> find(String provider, String model) {
        return Optional.ofNullable(of(provider).get(model));
    }

    /** A provider's models by name. Its table is read when it is first asked for. */
    public static Map<String, Entry> of(String provider) {
        return TABLES.of(provider);
    }

    private static Map<String, Entry> load(String provider) {
        try (InputStream table = ModelCatalog.class.getResourceAsStream("catalog/" + provider + ".json")) {
            if (table == null) {
                return Map.of();
            }
            Map<String, Entry> models = new HashMap<>();
            for (JsonNode row : Json.parse(table.readAllBytes()).path("models")) {
                Entry entry = entry(row);
                row.path("names").forEach(name -> models.put(name.stringValue(), entry));
            }
            return Map.copyOf(models);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Entry entry(JsonNode row) {
        var price = new TokenPrice(
                row.path("rates").valueStream().map(ModelCatalog::rates).toList(),
                amount(row, "search", BigDecimal.ZERO),
                amount(row, "regional", BigDecimal.ONE));
        return new Entry(
                price,
                row.path("window").longValue(0),
                row.path("output").longValue(0),
                row.path("responsesOnly").booleanValue(false));
    }

    private static TokenPrice.Rates rates(JsonNode row) {
        BigDecimal input = amount(row, "input", BigDecimal.ZERO);
        BigDecimal cacheWrite = amount(row, "cacheWrite", input);
        return new TokenPrice.Rates(
                row.path("tier").stringValue(""),
                row.path("above").longValue(0),
                input,
                amount(row, "output", BigDecimal.ZERO),
                amount(row, "cachedInput", input),
                cacheWrite,
                amount(row, "cacheWriteLong", cacheWrite));
    }

    private static BigDecimal amount(JsonNode row, String name, BigDecimal otherwise) {
        return row.has(name) ? new BigDecimal(row.path(name).toString()) : otherwise;
    }
}
