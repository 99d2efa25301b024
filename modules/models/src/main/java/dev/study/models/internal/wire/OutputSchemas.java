package dev.study.models.internal.wire;

import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fits a JSON Schema to what a server can hold its model to, or says why it does not fit. */
final class OutputSchemas {
    private static final List<String> BY_NAME = List.of("properties", "$defs", "definitions");
    private static final List<String> WITHIN =
            List.of("items", "prefixItems", "anyOf", "allOf", "oneOf", "additionalProperties");

    /** No hosted service holds a model to these. */
    private static final List<String> NEVER_ENFORCED = List.of(
            "not",
            "if",
            "dependentRequired",
            "dependentSchemas",
            "patternProperties",
            "propertyNames",
            "minProperties",
            "maxProperties",
            "uniqueItems",
            "contains");

    /** One schema within another, and the JSON Pointer that leads to it. */
    record Part(String pointer, ObjectNode schema) {
        boolean isObject() {
            return schema.has("properties") || hasType("object");
        }

        boolean hasType(String name) {
            JsonNode type = schema.path("type");
            return Stream.concat(Stream.of(type), type.valueStream())
                    .anyMatch(each -> WireJson.text(each).equals(name));
        }

        boolean isChoiceOfTexts() {
            return schema.path("const").isString()
                    || (schema.has("enum") && schema.path("enum").valueStream().allMatch(JsonNode::isString));
        }

        String where() {
            return pointer.isEmpty() ? "the schema" : Text.quote(pointer);
        }
    }

    private OutputSchemas() {}

    /**
     * A copy in the form that hosted services ask for: an object allows no member but those that it lists, a choice of
     * texts names its type, and a reference stands alone. Whatever fits it fits the original.
     */
    static JsonNode closed(JsonNode schema) {
        JsonNode copy = schema.deepCopy();
        for (Part part : parts(copy)) {
            ObjectNode each = part.schema();
            if (part.isObject()) {
                each.put("additionalProperties", false);
            }
            if (!each.has("type") && part.isChoiceOfTexts()) {
                each.put("type", "string");
            }
            if (!part.pointer().isEmpty() && each.has("$ref") && each.size() > 1 && !each.has("anyOf")) {
                each.putArray("anyOf").addObject().set("$ref", each.remove("$ref"));
            }
        }
        return copy;
    }

    /** Names a part that allows any value, to which no service can hold a model. */
    static Optional<String> untyped(JsonNode schema) {
        return parts(schema).stream()
                .filter(part -> !WireJson.hasAny(part.schema(), "type", "$ref", "anyOf", "allOf", "enum", "const")
                        || (part.hasType("array") && !WireJson.hasAny(part.schema(), "items", "prefixItems")))
                .findFirst()
                .map(part -> part.where() + " needs a type, and a list needs that of its items");
    }

    /** Names an object that would lose its meaning by being {@link #closed}. */
    static Optional<String> open(JsonNode schema) {
        return parts(schema).stream()
                .filter(part -> part.isObject()
                        && (part.schema().has("additionalProperties")
                                ? part.schema().path("additionalProperties").booleanValue(true)
                                : !part.schema().has("properties")))
                .findFirst()
                .map(part ->
                        "an object must list all its members under properties, and " + part.where() + " allows others");
    }

    /** Names a use of one of {@code keywords}, or of one that no service enforces. */
    static Optional<String> unsupported(JsonNode schema, List<String> keywords) {
        return parts(schema).stream()
                .flatMap(part -> Stream.concat(keywords.stream(), NEVER_ENFORCED.stream())
                        .filter(part.schema()::has)
                        .map(keyword -> part.where() + " has " + keyword + ", which is not supported"))
                .findFirst();
    }

    /** Why OpenAI's strict mode would refuse a schema, even when it is closed. */
    static Optional<String> notStrict(JsonNode schema) {
        if (!WireJson.text(schema.path("type")).equals("object") || schema.has("anyOf")) {
            return Optional.of("the schema must have type: object, so put the answer in a property");
        }
        return open(schema)
                .or(() -> unsupported(schema, List.of("allOf", "oneOf")))
                .or(() -> optional(schema))
                .or(() -> untyped(schema));
    }

    private static Optional<String> optional(JsonNode schema) {
        for (Part part : parts(schema)) {
            Set<String> required = part.schema()
                    .path("required")
                    .valueStream()
                    .map(WireJson::text)
                    .collect(Collectors.toSet());
            for (String name : part.schema().path("properties").propertyNames()) {
                if (!required.contains(name)) {
                    return Optional.of(
                            "every property must be required, and %s leaves out %s: require it, and let it be null"
                                    .formatted(part.where(), Text.quote(name)));
                }
            }
        }
        return Optional.empty();
    }

    /** Writes the format of OpenAI's two routes. A schema that strict mode cannot take goes as it is, since other servers enforce it. */
    static void writeStrict(JsonNode schema, ObjectNode format) {
        format.put("name", "answer");
        if (notStrict(schema).isEmpty()) {
            format.set("schema", closed(schema)).put("strict", true);
        } else {
            format.set("schema", schema);
        }
    }

    /** Whether a {@code $ref} leads back to a schema that holds it. */
    static boolean recursive(JsonNode schema) {
        List<Part> references = new ArrayList<>(
                parts(schema).stream().filter(part -> part.schema().has("$ref")).toList());
        // One whose target holds no further reference is on no cycle. When none such is left, the rest lead to one.
        for (int before = -1; before != references.size(); ) {
            before = references.size();
            List<Part> left = List.copyOf(references);
            references.removeIf(reference -> {
                String target = WireJson.text(reference.schema().path("$ref")) + "/";
                return left.stream().noneMatch(other -> ("#" + other.pointer() + "/").startsWith(target));
            });
        }
        return !references.isEmpty();
    }

    static List<Part> parts(JsonNode schema) {
        List<Part> parts = new ArrayList<>();
        collect("", schema, parts);
        return parts;
    }

    private static void collect(String pointer, JsonNode value, List<Part> parts) {
        if (value instanceof ObjectNode schema) {
            parts.add(new Part(pointer, schema));
            for (String key : BY_NAME) {
                schema.path(key)
                        .properties()
                        .forEach(named -> collect(pointer + "/" + key + "/" + named.getKey(), named.getValue(), parts));
            }
            WITHIN.forEach(key -> collect(pointer + "/" + key, schema.path(key), parts));
        } else {
            for (int index = 0; index < value.size(); index++) {
                collect(pointer + "/" + index, value.path(index), parts);
            }
        }
    }
}
