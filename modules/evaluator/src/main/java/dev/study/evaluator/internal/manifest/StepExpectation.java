package dev.study.evaluator.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.study.core.Attempt;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.core.result.TrialRecord;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.grading.internal.assertion.ArmInfoForGraders;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.Grader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.GraderKind;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.grading.internal.assertion.ScoreRule;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** An assertion on one part of the fact that a check's step gives, such as its {@code exit} or {@code stdout}. */
public final class StepExpectation {
    private static final Map<String, List<String>> PARTS = Map.of(
            "file", List.of("content", "exists"),
            "files", List.of("content", "exists"),
            "process", List.of("exit", "stdout", "stderr", ProbeResult.SERVICE_OUTPUT),
            "http", List.of("status", "body", "headers", ProbeResult.SERVICE_OUTPUT),
            "browser",
                    List.of(
                            "snapshot",
                            "status",
                            "url",
                            "dialogs",
                            "consoleErrors",
                            "failedRequests",
                            "downloads",
                            ProbeResult.SERVICE_OUTPUT),
            "service", List.of());

    private static final List<String> ABOUT_TRIALS =
            List.of("tool", "evidence", "request", "within", "file", "semantic");

    private static final Pattern WORD = Pattern.compile("\\w[\\w-]*");

    private final String part;
    private final Grader grader;
    private final JsonNode declared;

    private StepExpectation(String part, Grader grader, JsonNode declared) {
        this.part = part;
        this.grader = grader;
        this.declared = declared;
    }

    /** The assertions that can judge a text with no trial around it. */
    static GraderKindRegistry kinds(Map<String, String> environment) {
        GraderKindRegistry kinds = GraderKindRegistry.standard(environment);
        for (String name : ABOUT_TRIALS) {
            kinds = kinds.with(new GraderKind(name, List.of(), (node, context) -> {
                node.problem(
                        Text.quote(name) + " judges a study's trial, not a fact",
                        "use equals, contains, regex, number, json, schema or command");
                return subject -> Finding.unknown("the assertion could not be read");
            }));
        }
        return kinds;
    }

    static List<StepExpectation> read(Node expect, String channel, AssertionReader assertions) {
        List<String> parts = requireNonNull(PARTS.get(channel));
        List<StepExpectation> all = new ArrayList<>();
        expect.members().forEach((part, node) -> {
            if (!parts.contains(part)) {
                node.problem(
                        "a fact of the channel " + channel + " has no " + Text.quote(part),
                        parts.isEmpty() ? "put the expectation on a later step" : Node.suggest(part, parts));
            } else if (!node.present()) {
                node.problem(Text.quote(part) + " has no value", "give it one; nothing at all is {equals: \"\"}");
            } else {
                all.add(new StepExpectation(part, grader(part, node, assertions), node.json()));
            }
        });
        return all;
    }

    private static Grader grader(String part, Node node, AssertionReader assertions) {
        if (!new FieldTemplate(node).fields().isEmpty()) {
            node.problem(
                    "a manifest has no rows, so {{...}} cannot be filled in",
                    "to look for the braces themselves, use regex and write each as [{]");
        }
        if (node.json().isObject()) {
            return assertions.read(node);
        }
        String wanted = switch (part) {
            case "exit" -> Long.toString(node.count(0, 255, 0));
            case "status" -> Long.toString(node.count(100, 599, 200));
            case "exists" -> Boolean.toString(node.flag(true));
            case "dialogs", "consoleErrors", "failedRequests", "downloads" ->
                node.json().isArray() ? Json.text(node.json()) : node.text("");
            default -> node.text("");
        };
        return assertions.read(node.mappingOf(Map.of("equals", node.textOf(wanted))));
    }

    public String part() {
        return part;
    }

    /** The part of a fact's content that it is about. Of several files, that is their texts one after another. */
    public JsonNode valueIn(JsonNode content) {
        if (part.equals("content")
                && content.has("files")
                && content.path("exists").asBoolean()) {
            return StringNode.valueOf(String.join("", content.path("files").findValuesAsString(part)));
        }
        return part.equals(ProbeResult.SERVICE_OUTPUT) && !content.has(part)
                ? StringNode.valueOf("")
                : content.path(part);
    }

    public Finding judge(JsonNode content) {
        JsonNode value = valueIn(content);
        if (value.isNull() || value.isMissingNode()) {
            return Finding.of(
                    false,
                    content.has("exists")
                            ? "there is no " + Text.quote(content.path("path").asString())
                            : "there is none");
        }
        String text = Json.text(part.equals("headers") ? spelledAsDeclared(value) : value);
        return Grader.safely(
                grader, asGraderInput(StringNode.valueOf(text.startsWith("\ufeff") ? text.substring(1) : text)));
    }

    /** Header names have no letter case, so each is also given as the expectation spells it, or a part of it. */
    private JsonNode spelledAsDeclared(JsonNode headers) {
        ObjectNode all = Json.object();
        List<String> words = WORD.matcher(Json.text(declared))
                .results()
                .map(MatchResult::group)
                .toList();
        for (Map.Entry<String, JsonNode> header : headers.properties()) {
            all.set(header.getKey(), header.getValue());
            for (String word : words) {
                all.set(header.getKey().replaceFirst("(?i)\\b" + word + "\\b", word), header.getValue());
            }
        }
        return all;
    }

    /** Assertions look at trials, so the text is given as the product of one in which nothing else happened. */
    private GraderInput asGraderInput(JsonNode output) {
        var id = TrialId.parse("r1-s1-a1");
        var goal = new Observation(part, true, new Product(output, false), null, null, 0);
        var scenario = new Scenario(part, null, List.of(new Goal(part, StringNode.valueOf(""))), Json.object());
        var attempt = new Attempt(id, true, List.of(goal), null, 0, "", List.of(), false, false, null);
        return new GraderInput(
                new GraderInput.ResultContext(List.of(ArmInfoForGraders.of(Json.object())), false, false, Path::of),
                new TrialRecord(id, "delivery", scenario, attempt, List.of(), List.of(), List::of),
                goal,
                true,
                ScoreRule.NONE,
                false,
                output,
                GraderInput.Form.WHOLE);
    }
}
