package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.spi.internal.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * JSON that some other JSON should contain. A mapping may have further members; a list must have the same items in the
 * same order; numbers are compared by value.
 *
 * @param declared {@code expected} before its fields were filled in
 * @param fromTable whether the row holds only text, as a table's does. A cell can then stand for the number, truth
 *     value or list that it spells, since it has no other way to be one
 */
record ExpectedJson(JsonNode expected, JsonNode declared, boolean fromTable) {
    static ExpectedJson of(JsonNode expected, JsonNode declared, JsonNode row) {
        return new ExpectedJson(expected, declared, row.valueStream().allMatch(JsonNode::isString));
    }

    /** The filled-in template, which may spell a mapping or a list as text. */
    static ExpectedJson of(FieldTemplate template, JsonNode row) {
        return of(unspelled(template.render(row)), template.source().json(), row);
    }

    static JsonNode unspelled(JsonNode value) {
        JsonNode parsed = OutputParser.json(value);
        return parsed.isContainer() ? parsed : value;
    }

    static boolean same(JsonNode one, JsonNode other) {
        return new ExpectedJson(one, one, false).foundIn(other) && new ExpectedJson(other, other, false).foundIn(one);
    }

    boolean foundIn(JsonNode actual) {
        return difference(actual, "").isEmpty();
    }

    /** The first place where {@code actual} departs from the key. */
    Optional<String> difference(JsonNode actual, String at) {
        if (expected.isObject() && actual.isObject()) {
            return expected.propertyStream()
                    .flatMap(member -> new ExpectedJson(member.getValue(), declared.path(member.getKey()), fromTable)
                            .difference(actual.path(member.getKey()), at + "/" + member.getKey()).stream())
                    .findFirst();
        }
        if (expected.isArray() && actual.isArray() && expected.size() == actual.size()) {
            return IntStream.range(0, expected.size())
                    .boxed()
                    .flatMap(i -> new ExpectedJson(expected.path(i), declared.path(i), fromTable)
                            .difference(actual.path(i), at + "/" + i).stream())
                    .findFirst();
        }
        boolean equal = (expected.isNumber() && actual.isNumber())
                ? expected.decimalValue().compareTo(actual.decimalValue()) == 0
                : expected.equals(actual);
        if (equal || cellSpells(actual)) {
            return Optional.empty();
        }
        return Optional.of("expected " + JsonGraders.show(expected) + (at.isEmpty() ? "" : " at " + Text.line(at))
                + ", got " + (actual.isMissingNode() ? "nothing" : JsonGraders.show(actual)));
    }

    private boolean cellSpells(JsonNode actual) {
        if (!fromTable
                || !expected.isString()
                || !declared.isString()
                || declared.equals(expected)
                || actual.isString()) {
            return false;
        }
        // Spreadsheets save TRUE and FALSE.
        JsonNode spelled = OutputParser.json(
                actual.isBoolean() ? StringNode.valueOf(expected.stringValue().toLowerCase(Locale.ROOT)) : expected);
        return !spelled.isMissingNode() && new ExpectedJson(spelled, spelled, false).foundIn(actual);
    }
}
