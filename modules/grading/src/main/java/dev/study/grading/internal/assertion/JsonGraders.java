package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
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
        return subject -> {
            JsonNode actual = subject.json();
            if (actual.isMissingNode()) {
                return notJson(subject);
            }
            JsonNode expected = key.get(subject.row());
            return ExpectedJson.of(expected, assertion.get("json").json(), subject.row())
                    .difference(actual, "")
                    .map(difference -> Finding.of(false, difference))
                    .orElseGet(() -> Finding.of(true, show(actual) + " contains " + show(expected)));
        };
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

    static Finding notJson(GraderInput subject) {
        return Finding.of(
                false,
                Text.quote(subject.text()) + " is not JSON"
                        + (subject.lenient() ? ", and has not exactly one fenced block of it" : ""));
    }

    static String show(JsonNode value) {
        return Text.line(Text.shorten(Json.string(value), 120));
    }
}
