package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.grading.internal.reading.Outputs;
import dev.study.grading.internal.reading.Unreadable;
import tools.jackson.databind.JsonNode;

/** {@code json} and {@code schema}. */
final class JsonGraders {
    private JsonGraders() {}

    static Grader json(Node assertion, Assertions context) {
        boolean part = assertion.has("pointer");
        Key<JsonNode> key = Key.of(assertion, "json", context, value -> {
            JsonNode expected = part ? JsonKey.unspelled(value) : Outputs.json(value);
            if (expected.isMissingNode()) {
                throw new Unreadable(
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
            return JsonKey.of(expected, assertion.get("json").json(), subject.row())
                    .difference(actual, "")
                    .map(difference -> Finding.of(false, difference))
                    .orElseGet(() -> Finding.of(true, show(actual) + " contains " + show(expected)));
        };
    }

    static Grader schema(Node assertion, Assertions context) {
        Schemas.noteUnknownKeywords(assertion.get("schema"));
        Key<Schemas> key = Key.of(assertion, "schema", context, value -> Schemas.compile(JsonKey.unspelled(value)));
        return subject -> {
            JsonNode actual = subject.json();
            return actual.isMissingNode()
                    ? notJson(subject)
                    : key.get(subject.row()).judge(actual);
        };
    }

    static Finding notJson(Subject subject) {
        return Finding.of(
                false,
                Text.quote(subject.text()) + " is not JSON"
                        + (subject.lenient() ? ", and has not exactly one fenced block of it" : ""));
    }

    static String show(JsonNode value) {
        return Text.line(Text.shorten(Json.string(value), 120));
    }
}
