package dev.study.interchange.internal.promptfoo;

import dev.study.core.internal.io.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * One test, with the defaults laid under it and one value for each variable.
 *
 * @param obstacle what keeps its assertions from meaning in Study what they mean in promptfoo
 */
record PromptfooTestCase(
        String id,
        String description,
        ObjectNode vars,
        List<JsonNode> asserts,
        @Nullable String obstacle) {
    private static final Set<String> TEXTS = Set.of("txt", "md", "json", "html", "xml", "csv", "sql", "yaml", "yml");

    /** These change what is asked, or who is asked. */
    private static final List<String> REDIRECTING = List.of(
            "/provider",
            "/providers",
            "/prompts",
            "/providerOutput",
            "/$ref",
            "/path",
            "/options/prefix",
            "/options/suffix",
            "/options/transformVars");

    /** These change what is graded, or what counts as a pass. */
    private static final List<String> REGRADING =
            List.of("/threshold", "/assertScoringFunction", "/options/transform", "/options/postprocess");

    /** Gives {@code reader} a test for each combination of its variables, after telling {@code count} how many. */
    static void expand(
            PromptfooConfig config,
            String id,
            JsonNode defaults,
            JsonNode own,
            DoubleConsumer count,
            Consumer<PromptfooTestCase> reader) {
        if (!own.isObject()) {
            throw new UntranslatableException("an entry that is not a mapping");
        }
        ObjectNode test = merged(defaults, own);
        JsonNode options = merged(defaults.path("options"), own.path("options"));
        test.set("options", options);
        firstOf(test, REDIRECTING).ifPresent(key -> {
            throw new UntranslatableException(key);
        });
        config.lost.others(
                test,
                List.of("description", "vars", "assert", "options", "threshold", "assertScoringFunction"),
                "the test's ",
                "test " + id);
        config.lost.others(
                options,
                List.of("disableVarExpansion", "disableDefaultAsserts", "transform", "postprocess"),
                "options.",
                "test " + id);
        List<JsonNode> asserts = new ArrayList<>();
        if (!own.at("/options/disableDefaultAsserts").asBoolean(false)) {
            asserts.addAll(PromptfooConfig.items(defaults.path("assert")));
        }
        asserts.addAll(PromptfooConfig.items(own.path("assert")));
        ObjectNode vars = merged(declaredVars(config, defaults), declaredVars(config, own));
        Map<String, List<JsonNode>> values =
                values(config, vars, !options.path("disableVarExpansion").asBoolean(false));
        double combinations = values.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        count.accept(combinations);
        for (int number = 0; number < combinations; number++) {
            String name = combinations == 1 ? id : id + "-" + (number + 1);
            try {
                reader.accept(new PromptfooTestCase(
                        name,
                        NunjucksTemplates.text(own.path("description")),
                        resolved(config, combination(values, number, (int) combinations), name),
                        asserts,
                        firstOf(test, REGRADING).orElse(null)));
            } catch (UntranslatableException e) {
                config.lost.add("a whole test, for " + e.what(), "test " + name);
            }
        }
    }

    private static Optional<String> firstOf(JsonNode test, List<String> pointers) {
        return pointers.stream()
                .filter(pointer -> !NunjucksTemplates.text(test.at(pointer)).isEmpty())
                .map(pointer -> pointer.substring(1).replace('/', '.'))
                .findFirst();
    }

    private static ObjectNode merged(JsonNode under, JsonNode over) {
        ObjectNode merged = Json.object();
        under.forEachEntry(merged::set);
        over.forEachEntry(merged::set);
        return merged;
    }

    private static JsonNode declaredVars(PromptfooConfig config, JsonNode test) {
        ObjectNode vars = Json.object();
        for (JsonNode part : PromptfooConfig.items(test.path("vars"))) {
            List<JsonNode> mappings = part.isString()
                    ? config.files(part.stringValue(), PromptfooConfig.DOCUMENTS).stream()
                            .map(config::document)
                            .toList()
                    : List.of(part);
            mappings.forEach(mapping -> mapping.forEachEntry(vars::set));
        }
        return vars;
    }

    /** A list of texts, or a pattern of files, makes a test for each. */
    private static Map<String, List<JsonNode>> values(PromptfooConfig config, ObjectNode vars, boolean expand) {
        Map<String, List<JsonNode>> values = new LinkedHashMap<>();
        vars.forEachEntry((name, value) -> {
            List<JsonNode> listed = expand && value.path(0).isString() ? PromptfooConfig.items(value) : List.of(value);
            values.put(name, listed.stream().flatMap(one -> loaded(config, one)).toList());
        });
        return values;
    }

    /** The last variable changes fastest. */
    private static ObjectNode combination(Map<String, List<JsonNode>> values, int number, int combinations) {
        ObjectNode combination = Json.object();
        int stride = combinations;
        for (Map.Entry<String, List<JsonNode>> variable : values.entrySet()) {
            List<JsonNode> choices = variable.getValue();
            stride /= choices.size();
            combination.set(variable.getKey(), choices.get(number / stride % choices.size()));
        }
        return combination;
    }

    private static Stream<JsonNode> loaded(PromptfooConfig config, JsonNode value) {
        if (value.isString() && value.stringValue().startsWith("package:")) {
            throw new UntranslatableException("a variable from a package");
        }
        if (!PromptfooConfig.namesFile(value)) {
            return Stream.of(
                    value.isString() ? StringNode.valueOf(value.stringValue().replaceFirst("\n\\z", "")) : value);
        }
        return config.files(value.stringValue(), TEXTS).stream()
                .map(file -> StringNode.valueOf(
                        PromptfooConfig.extension(file).startsWith("y")
                                ? Json.string(config.document(file))
                                : PromptfooConfig.text(file).strip()));
    }

    /** A variable may name others. One that names what is not set stays as it is written. */
    private static ObjectNode resolved(PromptfooConfig config, ObjectNode vars, String id) {
        ObjectNode resolved = Json.object();
        vars.forEachEntry((name, value) -> {
            resolved.set(name, value);
            if (!value.isString() || !NunjucksTemplates.hasTag(value.stringValue())) {
                return;
            }
            if (!NunjucksTemplates.readsAny(value.stringValue(), vars)) {
                config.changed.add("braces in a variable stay as written, and promptfoo may render them", "test " + id);
                return;
            }
            if (NunjucksTemplates.fields(value.stringValue()).stream()
                    .map(field -> NunjucksTemplates.value(field, vars))
                    .anyMatch(text -> text.isEmpty() || NunjucksTemplates.hasTag(text))) {
                throw new UntranslatableException("the nested templates of the variable " + name);
            }
            resolved.put(name, NunjucksTemplates.render(value.stringValue(), vars));
        });
        return resolved;
    }

    String place() {
        return "test " + id;
    }
}
