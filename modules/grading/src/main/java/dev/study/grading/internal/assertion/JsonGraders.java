package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The assertions {@code json} and {@code schema}. */
final class JsonGraders {
    private JsonGraders() {}

    static Grader json(Node assertion, AssertionReader context) {
        boolean part = assertion.has("pointer");
        ExpectedValue<JsonNode> key = ExpectedValue.of(assertion, "json", context, value -> {
            JsonNode expected = part ? ExpectedJson.unspelled(value) : OutputParser.json(value);
            if (expected.isMissingNode()) {
                throw new UngradableValueException(
                        "the answer key " + Text.quote(Json.text(value)) + " is not JSON",
                        "mend it, or compare it with one part of the output by adding a pointer");
            }
            return expected;
        });
        boolean strict = assertion.get("strict").flag(false);
        return subject -> {
            JsonNode expected = key.get(subject.row());
            ExpectedJson wanted =
                    ExpectedJson.of(expected, assertion.get("json").json(), subject.row());
            return ofEach(
                    subject,
                    strict,
                    actual -> actual.getNodeType() == expected.getNodeType(),
                    actual -> wanted.difference(actual, "")
                            .map(difference -> Finding.of(false, difference))
                            .orElseGet(() -> Finding.of(true, show(actual) + " contains " + show(expected))));
        };
    }

    /** Grades the output's JSON. Where several values {@code fit} what is asked for, they must agree on the verdict. */
    static Finding ofEach(
            GraderInput subject, boolean strict, Predicate<JsonNode> fit, Function<JsonNode, Finding> grade) {
        List<JsonNode> values = subject.jsonValues(strict);
        if (values.isEmpty()) {
            return strict ? notJson(subject) : Finding.of(false, Text.quote(subject.text()) + " is not JSON");
        }
        List<Finding> findings =
                values.stream().filter(fit).distinct().map(grade).toList();
        if (findings.isEmpty()) {
            return grade.apply(values.get(values.size() - 1));
        }
        Finding last = findings.get(findings.size() - 1);
        // One label cannot stand for several values.
        return findings.size() == 1
                        || findings.stream().allMatch(one -> one.verdict() == last.verdict() && one.open() == null)
                ? last
                : Finding.unknown("the output has " + findings.size()
                        + " JSON values that could be its answer; in the last, " + last.reason());
    }

    static Grader schema(Node assertion, AssertionReader context) {
        JsonSchemaCheck.noteUnknownKeywords(assertion.get("schema"));
        ExpectedValue<JsonSchemaCheck> key = ExpectedValue.of(
                assertion, "schema", context, value -> JsonSchemaCheck.compile(ExpectedJson.unspelled(value)));
        return subject -> {
            JsonNode actual = subject.json();
            return actual.isMissingNode()
                    ? notJson(subject)
                    : key.get(subject.row()).judge(actual);
        };
    }

    private static Finding notJson(GraderInput subject) {
        return Finding.of(
                false,
                Text.quote(subject.text()) + " is not JSON"
                        + (subject.lenient() ? ", and has not exactly one fenced block of it" : ""));
    }

    static String show(JsonNode value) {
        return Text.line(Text.shorten(Json.string(value), 120));
    }
}
