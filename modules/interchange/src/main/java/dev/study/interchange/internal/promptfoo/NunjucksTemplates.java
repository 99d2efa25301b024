package dev.study.interchange.internal.promptfoo;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The part of promptfoo's template language that Study shares: {@code {{name}}} and {@code {{a.b}}}. */
final class NunjucksTemplates {
    private static final Pattern FIELD = Pattern.compile("\\{\\{\\s*+([A-Za-z_]\\w*+(?:\\.[A-Za-z_]\\w*+)*+)\\s*+}}");
    private static final Pattern TAG = Pattern.compile("\\{[{%#]");
    private static final Pattern CLOSED_TAG = Pattern.compile("\\{[{%]([^{}]*+)}");
    private static final Pattern BETWEEN_NAMES = Pattern.compile("\\W++");
    private static final Set<String> COMPUTED = Set.of(
            "env", "_conversation", "__evalId", "__evalStepId", "__repeatIndex", "true", "false", "none", "null");

    private NunjucksTemplates() {}

    /** The variables that a template names. It must do nothing else. */
    static Set<String> fields(String template) {
        if (TAG.matcher(FIELD.matcher(template).replaceAll("_")).find()) {
            throw new UntranslatableException("a Nunjucks filter, tag or expression");
        }
        Set<String> fields = new LinkedHashSet<>();
        for (Matcher found = FIELD.matcher(template); found.find(); ) {
            String field = found.group(1);
            if (COMPUTED.contains(field.split("\\.", 2)[0]) || field.endsWith(".length")) {
                throw new UntranslatableException("{{" + field + "}}");
            }
            fields.add(field);
        }
        return fields;
    }

    /** The same template over a row that has the variables under {@code vars}, where none can hide Study's own names. */
    static String overRow(String template) {
        return FIELD.matcher(template).replaceAll("{{vars.$1}}");
    }

    static String render(String template, JsonNode vars) {
        fields(template);
        long length = FIELD.matcher(template)
                .results()
                .mapToLong(found -> value(found.group(1), vars).length())
                .sum();
        if (length > DocumentReader.MAX_BYTES) {
            throw new UntranslatableException("a template that fills in to more than the limit of 16 MiB");
        }
        return FIELD.matcher(template).replaceAll(found -> Matcher.quoteReplacement(value(found.group(1), vars)));
    }

    /** A variable as a template shows it. One that is not set is empty. */
    static String value(String field, JsonNode vars) {
        JsonNode value = vars.at("/" + field.replace('.', '/'));
        if (value.isContainer()) {
            throw new UntranslatableException("{{" + field + "}}, which is a list or a mapping");
        }
        return text(value);
    }

    /** A scalar as JavaScript spells it. */
    static String text(JsonNode value) {
        if (value.isNumber() && Math.abs(value.decimalValue().scale()) < 100) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        return value.isMissingNode() || value.isNull() ? "" : Json.text(value);
    }

    /** Whether a tag names one of the variables, or the environment. Code and formulas are full of tags that do not. */
    static boolean readsAny(String text, JsonNode vars) {
        return CLOSED_TAG
                .matcher(text)
                .results()
                .flatMap(tag -> BETWEEN_NAMES.splitAsStream(tag.group(1)))
                .anyMatch(name -> vars.has(name) || name.equals("env"));
    }

    static boolean hasTag(String text) {
        return TAG.matcher(text).find();
    }
}
