package dev.study.grading.internal.assertion;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Validates values against a JSON Schema that reads nothing outside itself, and whose patterns run on RE2/J. Only this
 * class loads the library.
 */
final class JsonSchemaCheck {
    /** The validator writes out every digit of a number such as 1e999999999. */
    private static final int LARGEST_SCALE = 10_000;

    /** In a value of more parts only the first error is sought, since the validator keeps every one. */
    private static final int MOST_EXPLAINED = 10_000;

    /** The drafts' own schemas, which the library holds. */
    private static final Pattern DRAFT =
            Pattern.compile("(?:https?://json-schema\\.org/|classpath:)draft[-/][\\w/-]+#?");

    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemaLoader(loader -> loader.fetchRemoteResources(false)
                            .allow(iri -> DRAFT.matcher(iri.toString()).matches()))
                    .schemaRegistryConfig(SchemaRegistryConfig.builder()
                            .locale(Locale.ENGLISH)
                            .regularExpressionFactory(source -> {
                                var pattern = UserRegexes.compile(source, false);
                                return text -> pattern.matcher(text).find();
                            })
                            .build()));

    private static final Set<String> KEYWORDS = Stream.concat(
                    Stream.of(SpecificationVersion.DRAFT_7, SpecificationVersion.DRAFT_2020_12)
                            .flatMap(
                                    draft -> REGISTRY.getDialect(draft.getDialectId()).getKeywords().keySet().stream()),
                    Stream.of("id", "example", "discriminator"))
            .collect(Collectors.toCollection(TreeSet::new));
    private static final Set<String> SCHEMAS_BY_NAME =
            Set.of("properties", "patternProperties", "dependentSchemas", "$defs", "definitions");
    private static final Set<String> SCHEMAS_WITHIN = Set.of(
            "items",
            "prefixItems",
            "additionalProperties",
            "contains",
            "allOf",
            "anyOf",
            "oneOf",
            "not",
            "if",
            "then",
            "else");

    private final Schema schema;

    private JsonSchemaCheck(Schema schema) {
        this.schema = schema;
    }

    /** The standard ignores a keyword that it does not know, so a slip in one would let every output pass. */
    static void noteUnknownKeywords(Node schema) {
        if (schema.json().isArray()) {
            schema.items().forEach(JsonSchemaCheck::noteUnknownKeywords);
        } else if (schema.json().isObject()) {
            schema.members().forEach((keyword, value) -> {
                if (SCHEMAS_BY_NAME.contains(keyword) && value.json().isObject()) {
                    value.members().values().forEach(JsonSchemaCheck::noteUnknownKeywords);
                } else if (SCHEMAS_WITHIN.contains(keyword)) {
                    noteUnknownKeywords(value);
                } else if (!KEYWORDS.contains(keyword) && !keyword.startsWith("x-")) {
                    value.problem(
                            Text.quote(keyword) + " is no keyword of JSON Schema, so it would be ignored",
                            Node.suggest(keyword, KEYWORDS) + " (a note of your own starts with x-)");
                }
            });
        }
    }

    static JsonSchemaCheck compile(JsonNode source) {
        if (!source.isObject()) {
            throw new UngradableValueException(
                    "a schema must be a mapping, not " + JsonGraders.show(source),
                    "write it in place, like {type: object, required: [name]}");
        }
        String fix = "mend the schema; a $ref may point only within it";
        if (unwieldy(source)) {
            throw new UngradableValueException("the schema has a number with an exponent beyond 10,000", fix);
        }
        List<com.networknt.schema.Error> mistakes;
        try {
            String draft = source.path("$schema").asString(SpecificationVersion.DRAFT_2020_12.getDialectId());
            mistakes = REGISTRY.getSchema(SchemaLocation.of(draft)).validate(source);
            if (mistakes.isEmpty()) {
                Schema schema = REGISTRY.getSchema(source);
                schema.initializeValidators();
                schema.validate(Json.object());
                return new JsonSchemaCheck(schema);
            }
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof UngradableValueException pattern) {
                    throw pattern;
                }
            }
            throw new UngradableValueException(
                    "the schema cannot be used: " + Text.line(Text.shorten(Text.reason(e), 200)), fix);
        } catch (StackOverflowError e) {
            throw new UngradableValueException("the schema refers to itself without end", fix);
        }
        throw new UngradableValueException("the schema is not valid: " + describe(mistakes.get(0)), "mend the schema");
    }

    Finding judge(JsonNode value) {
        if (unwieldy(value)) {
            return Finding.unknown(JsonGraders.show(value)
                    + " has a number with an exponent beyond 10,000, which is too large to validate");
        }
        List<com.networknt.schema.Error> errors = schema.validate(
                value, context -> context.executionConfig(config -> config.failFast(size(value) > MOST_EXPLAINED)));
        String listed = errors.stream().limit(3).map(JsonSchemaCheck::describe).collect(Collectors.joining("; "));
        return Finding.of(
                errors.isEmpty(),
                JsonGraders.show(value)
                        + (errors.isEmpty() ? " fits the schema" : " does not fit the schema: " + listed));
    }

    private static String describe(com.networknt.schema.Error error) {
        String at = error.getInstanceLocation().toString();
        return Text.line(Text.shorten((at.isEmpty() ? "" : at + " ") + error.getMessage(), 200));
    }

    private static long size(JsonNode value) {
        long size = 1;
        for (JsonNode part : value) {
            size += size(part);
        }
        return size;
    }

    private static boolean unwieldy(JsonNode value) {
        return value.isBigDecimal()
                ? Math.abs((long) value.decimalValue().scale()) > LARGEST_SCALE
                : value.valueStream().anyMatch(JsonSchemaCheck::unwieldy);
    }
}
