package dev.study.interchange.internal.promptfoo;

import com.google.re2j.Pattern;
import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.Rubric;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Turns a test's assertions into one criterion, so that a score is promptfoo's share of tests that pass. */
final class PromptfooAssertionTranslator {
    /** Found in any output that is JSON only within a fenced block, and in none that is JSON as a whole. */
    private static final String FENCED = "(?m)^\\s*```|```\\s*$|\\A[^\"]*```";

    private final PromptfooConfig config;
    private final PromptfooTestCase test;
    private final List<JsonNode> parts = new ArrayList<>();
    private final List<String> questions = new ArrayList<>();

    private PromptfooAssertionTranslator(PromptfooConfig config, PromptfooTestCase test) {
        this.config = config;
        this.test = test;
    }

    static ObjectNode criterion(PromptfooConfig config, PromptfooTestCase test) {
        var checks = new PromptfooAssertionTranslator(config, test);
        test.asserts().forEach(checks::add);
        List<JsonNode> parts = checks.parts;
        if (!checks.questions.isEmpty()) {
            // A criterion asks one question.
            parts.add(Json.object()
                    .put("semantic", "Does the output meet all of this?\n" + String.join("\n", checks.questions)));
        }
        if (parts.isEmpty()) {
            config.changed.add(
                    "a test with no assertion is unknown until the criterion \"review\" is labelled", test.place());
            return Json.object()
                    .put("id", "review")
                    .set("assertion", Json.object().put("semantic", "Is this a good reply?"));
        }
        return Json.object().put("id", "pass").set("assertion", joined("all", parts));
    }

    private void add(JsonNode assertion) {
        String type = NunjucksTemplates.text(assertion.path(assertion.has("$ref") ? "$ref" : "type"));
        try {
            if (assertion.path("weight").isNumber()
                    && assertion.path("weight").decimalValue().signum() == 0) {
                config.lost.add("the assertion " + type + ", whose weight of 0 decides nothing", test.place());
            } else {
                translate(type, assertion);
            }
        } catch (UntranslatableException e) {
            // The rest can show that the test fails, but not that it passes.
            parts.add(Json.object().put("imported", "promptfoo's " + type));
            config.changed.add("a test that lost an assertion is unknown unless one of the rest fails", test.place());
            config.lost.add("the assertion " + type + (e.what().isEmpty() ? "" : ", for " + e.what()), test.place());
        }
    }

    private void translate(String type, JsonNode assertion) {
        if (test.obstacle() != null) {
            throw new UntranslatableException("its test's " + test.obstacle());
        }
        if (assertion.has("transform") || (type.equals("assert-set") && assertion.has("threshold"))) {
            throw new UntranslatableException(assertion.has("transform") ? "its transform" : "its threshold");
        }
        List<String> understood = new ArrayList<>(List.of("type", "value", "assert"));
        if (type.equals("assert-set")) {
            assertion.path("assert").forEach(this::add);
        } else if (type.equals("llm-rubric") || type.equals("model-graded-closedqa")) {
            questions.add(text(value(assertion)));
            config.changed.add(
                    type + " is a semantic question, unknown until you label it or declare judges", test.place());
        } else {
            boolean negated = type.startsWith("not-");
            JsonNode plain = plain(negated ? type.substring("not-".length()) : type, assertion);
            JsonNode part = negated ? Json.object().set("not", plain) : plain;
            // Whether Node is installed is for the study's own check to say.
            parts.add(plain.has("command") ? part : requireValid(part));
            understood.add("threshold");
        }
        config.lost.others(assertion, understood, "the assertion's ", test.place());
    }

    private JsonNode plain(String type, JsonNode assertion) {
        return switch (type) {
            case "equals" -> equal(value(assertion));
            case "contains", "icontains" -> contains(type, value(assertion));
            case "contains-all", "contains-any", "icontains-all", "icontains-any" ->
                joined(
                        type.substring(type.length() - 3),
                        listed(value(assertion)).stream()
                                .map(item -> contains(type, item))
                                .toList());
            case "regex" -> pattern(text(value(assertion)));
            case "starts-with" -> pattern("^" + Pattern.quote(unpadded(text(value(assertion)))));
            case "is-json" -> json(schema(value(assertion)));
            case "javascript" -> {
                JsonNode script =
                        JavaScriptAssertion.of(text(value(assertion)), assertion.path("threshold"), test.vars());
                config.changed.add(
                        "javascript is a command, which Node runs as you when the study is graded", test.place());
                yield script;
            }
            case "latency" -> within("duration", assertion);
            case "cost" -> {
                config.changed.add("cost is unknown for a model that has no price", test.place());
                yield within("usd", assertion);
            }
            default -> throw new UntranslatableException("");
        };
    }

    private JsonNode value(JsonNode assertion) {
        JsonNode value = assertion.path("value");
        if (PromptfooConfig.namesFile(value)) {
            Path file = config.files(value.stringValue(), Set.of("txt", "json", "yaml", "yml"))
                    .get(0);
            return PromptfooConfig.extension(file).equals("txt")
                    ? StringNode.valueOf(PromptfooConfig.text(file).strip())
                    : config.document(file);
        }
        return value.isArray()
                ? Json.array().addAll(value.valueStream().map(this::rendered).toList())
                : rendered(value);
    }

    private JsonNode rendered(JsonNode value) {
        if (PromptfooConfig.namesFile(value)
                || (value.isString() && value.stringValue().startsWith("package:"))) {
            throw new UntranslatableException("a value from a package, or a list of files");
        }
        return value.isString()
                ? StringNode.valueOf(NunjucksTemplates.render(value.stringValue(), test.vars()))
                : value;
    }

    private static String text(JsonNode value) {
        if (value.isContainer()
                || value.isMissingNode()
                || value.isNull()
                || Json.text(value).contains("{{")) {
            throw new UntranslatableException("a value that is not plain text");
        }
        return NunjucksTemplates.text(value);
    }

    private static String unpadded(String text) {
        if (!text.equals(text.strip())) {
            throw new UntranslatableException("white space around its value, which Study does not compare");
        }
        return text;
    }

    private void trimmed() {
        config.changed.add("white space around an output does not count, as it does in promptfoo", test.place());
    }

    private JsonNode equal(JsonNode value) {
        if (value.isContainer()) {
            return joined("all", List.of(Json.object().set("equals", value), unfenced()));
        }
        trimmed();
        return Json.object().put("equals", text(value));
    }

    private JsonNode pattern(String pattern) {
        if (pattern.contains("^") || pattern.contains("$") || pattern.contains("\\s") || pattern.contains("\\n")) {
            trimmed();
        }
        return Json.object().put("regex", pattern);
    }

    /** Study trims the text that it looks for, and a pattern keeps it whole. */
    private JsonNode contains(String type, JsonNode value) {
        String text = text(value);
        boolean padded = !text.equals(text.strip());
        if (padded) {
            trimmed();
        }
        ObjectNode contains = padded
                ? Json.object().put("regex", Pattern.quote(text))
                : Json.object().put("contains", text);
        return type.startsWith("i") ? contains.put("ignoreCase", true) : contains;
    }

    private static List<JsonNode> listed(JsonNode value) {
        if (value.isArray()) {
            return PromptfooConfig.items(value);
        }
        String text = text(value);
        if (text.contains("\"")) {
            throw new UntranslatableException("quotes in a list that is written as one text");
        }
        return Stream.of(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .<JsonNode>map(StringNode::valueOf)
                .toList();
    }

    private JsonNode schema(JsonNode value) {
        if (NunjucksTemplates.text(value).isEmpty()) {
            return Json.object()
                    .set("type", Json.of(List.of("object", "array", "string", "number", "boolean", "null")));
        }
        if (!((value.isString() ? config.parse(value.stringValue(), "its schema") : value)
                instanceof ObjectNode given)) {
            throw new UntranslatableException("a schema that is not a mapping");
        }
        return Json.object()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .setAll(given);
    }

    private static JsonNode json(JsonNode schema) {
        return joined("all", List.of(Json.object().set("schema", schema), unfenced()));
    }

    private static JsonNode unfenced() {
        return Json.object().set("not", Json.object().put("regex", FENCED));
    }

    private static JsonNode within(String measure, JsonNode assertion) {
        if (!assertion.path("threshold").isNumber()) {
            throw new UntranslatableException("its missing threshold");
        }
        return Json.object().set("within", Json.object().set(measure, assertion.path("threshold")));
    }

    private static JsonNode joined(String word, List<JsonNode> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : Json.object().set(word, Json.array().addAll(parts));
    }

    /** The rubric's own reader has the last word, so that the study passes its check. */
    private static JsonNode requireValid(JsonNode assertion) {
        ObjectNode study = Json.object();
        study.putArray("criteria").addObject().put("id", "pass").set("assertion", assertion);
        var problems = new Problems();
        Rubric.read(DocumentReader.of(study, new DocumentOrigin("", Path.of(""), problems)), Map.of())
                .check(new Scenario("1", null, List.of(new Goal("answer", Json.object())), Json.object()));
        if (!problems.isEmpty()) {
            String first = problems.describe()
                    .lines()
                    .filter(line -> line.startsWith(":"))
                    .findFirst()
                    .orElse("");
            throw new UntranslatableException("this: " + first.replaceFirst("^:\\d+: ", ""));
        }
        return assertion;
    }
}
