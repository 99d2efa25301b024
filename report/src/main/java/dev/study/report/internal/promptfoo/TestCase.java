package dev.study.report.internal.promptfoo;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
record TestCase(
        String id,
        String description,
        ObjectNode vars,
        List<JsonNode> asserts,
        @Nullable String obstacle) {
    private static final int MOST = 100_000;
    private static final Set<String> DOCUMENTS = Set.of("yaml", "yml", "json");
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

    static List<TestCase> all(Config config) {
        JsonNode defaults = config.root.path("defaultTest");
        if (defaults.isString()) {
            defaults = config.document(
                    config.files(defaults.stringValue(), DOCUMENTS).get(0));
        }
        config.noteKeys(defaults.path("options"));
        List<JsonNode> written = new ArrayList<>();
        Config.items(config.root.path("tests")).forEach(item -> written.addAll(load(config, item)));
        if (Config.items(config.root.path("tests")).isEmpty() && !config.root.has("scenarios")) {
            written.add(Json.object());
        }
        List<TestCase> tests = new ArrayList<>();
        for (int i = 0; i < written.size(); i++) {
            try {
                tests.addAll(read(config, String.valueOf(i + 1), defaults, written.get(i), MOST - tests.size()));
            } catch (Untranslatable e) {
                config.lost.add("a whole test, for " + e.what(), "test " + (i + 1));
            }
        }
        return tests;
    }

    private static List<JsonNode> load(Config config, JsonNode item) {
        if (!item.isString()) {
            return List.of(item);
        }
        List<JsonNode> tests = new ArrayList<>();
        try {
            for (Path file : config.files(item.stringValue(), Set.of("yaml", "yml", "json", "jsonl", "csv"))) {
                switch (Config.extension(file)) {
                    case "csv" -> tests.addAll(CsvTests.read(file));
                    case "jsonl" ->
                        Config.text(file)
                                .lines()
                                .filter(line -> !line.isBlank())
                                .forEach(line -> tests.add(Json.parseOrMissing(line)));
                    default -> tests.addAll(Config.items(config.document(file)));
                }
            }
        } catch (Untranslatable e) {
            config.lost.add("the tests in " + e.what(), "tests");
        }
        return tests;
    }

    private static List<TestCase> read(Config config, String id, JsonNode defaults, JsonNode own, int room) {
        if (!own.isObject()) {
            throw new Untranslatable("an entry that is not a mapping");
        }
        ObjectNode test = merged(defaults, own);
        JsonNode options = merged(defaults.path("options"), own.path("options"));
        test.set("options", options);
        firstOf(test, REDIRECTING).ifPresent(key -> {
            throw new Untranslatable(key);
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
            asserts.addAll(Config.items(defaults.path("assert")));
        }
        asserts.addAll(Config.items(own.path("assert")));
        ObjectNode vars = merged(declaredVars(config, defaults), declaredVars(config, own));
        List<ObjectNode> combinations =
                combinations(config, vars, !options.path("disableVarExpansion").asBoolean(false), room);
        List<TestCase> tests = new ArrayList<>();
        for (ObjectNode combination : combinations) {
            tests.add(new TestCase(
                    combinations.size() == 1 ? id : id + "-" + (tests.size() + 1),
                    Nunjucks.text(own.path("description")),
                    resolved(combination),
                    asserts,
                    firstOf(test, REGRADING).orElse(null)));
        }
        return tests;
    }

    private static Optional<String> firstOf(JsonNode test, List<String> pointers) {
        return pointers.stream()
                .filter(pointer -> !Nunjucks.text(test.at(pointer)).isEmpty())
                .map(pointer -> pointer.substring(1).replace('/', '.'))
                .findFirst();
    }

    private static ObjectNode merged(JsonNode under, JsonNode over) {
        ObjectNode merged = Json.object();
        under.forEachEntry(merged::set);
        over.forEachEntry(merged::set);
        return merged;
    }

    private static JsonNode declaredVars(Config config, JsonNode test) {
        ObjectNode vars = Json.object();
        for (JsonNode part : Config.items(test.path("vars"))) {
            List<JsonNode> mappings = part.isString()
                    ? config.files(part.stringValue(), DOCUMENTS).stream()
                            .map(config::document)
                            .toList()
                    : List.of(part);
            mappings.forEach(mapping -> mapping.forEachEntry(vars::set));
        }
        return vars;
    }

    /** A list of texts, or a pattern of files, makes a test for each. */
    private static List<ObjectNode> combinations(Config config, ObjectNode vars, boolean expand, int room) {
        List<ObjectNode> combinations = List.of(Json.object());
        for (Map.Entry<String, JsonNode> variable : vars.properties()) {
            JsonNode value = variable.getValue();
            List<JsonNode> values = (expand && value.path(0).isString() ? Config.items(value) : List.of(value))
                    .stream().flatMap(one -> loaded(config, one)).toList();
            if ((long) combinations.size() * values.size() > room) {
                throw StudyException.config("the configuration has more than the limit of 100,000 tests");
            }
            combinations = combinations.stream()
                    .flatMap(known -> values.stream()
                            .map(one -> merged(known, Json.object().set(variable.getKey(), one))))
                    .toList();
        }
        return combinations;
    }

    private static Stream<JsonNode> loaded(Config config, JsonNode value) {
        if (value.isString() && value.stringValue().startsWith("package:")) {
            throw new Untranslatable("a variable from a package");
        }
        if (!Config.namesFile(value)) {
            return Stream.of(
                    value.isString() ? StringNode.valueOf(value.stringValue().replaceFirst("\n\\z", "")) : value);
        }
        return config.files(value.stringValue(), TEXTS).stream()
                .map(file -> StringNode.valueOf(
                        Config.extension(file).startsWith("y")
                                ? Json.string(config.document(file))
                                : Config.text(file).strip()));
    }

    /** A variable may name others. One that names what is not set stays as it is written. */
    private static ObjectNode resolved(ObjectNode vars) {
        ObjectNode resolved = Json.object();
        vars.forEachEntry((name, value) -> {
            resolved.set(name, value);
            if (value.isString() && Nunjucks.hasTag(value.stringValue())) {
                Set<String> fields = Nunjucks.fields(value.stringValue());
                if (fields.stream().anyMatch(field -> vars.has(field.split("\\.", 2)[0]))) {
                    if (fields.stream()
                            .map(field -> Nunjucks.value(field, vars))
                            .anyMatch(text -> text.isEmpty() || Nunjucks.hasTag(text))) {
                        throw new Untranslatable("the nested templates of the variable " + name);
                    }
                    resolved.put(name, Nunjucks.render(value.stringValue(), vars));
                }
            }
        });
        return resolved;
    }

    String place() {
        return "test " + id;
    }
}
