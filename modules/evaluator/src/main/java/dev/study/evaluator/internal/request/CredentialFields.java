package dev.study.evaluator.internal.request;

import dev.study.core.internal.document.CredentialHeuristic;
import dev.study.core.internal.io.Json;
import java.util.Collection;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Finds the values in a request whose names say that they are credentials: headers, the fields of a query, form or JSON
 * body, and what is filled into a page.
 *
 * @param notSecret the names that the manifest exempts
 */
public record CredentialFields(Collection<String> notSecret) {
    /** A field of JSON, even broken JSON, or of a query. A body is masked as text, so that the rest stays as it was sent. */
    private static final Pattern FIELD = Pattern.compile("\"([^\"\\\\]{1,64})\"\\s*+:\\s*+\"((?:[^\"\\\\]++|\\\\.)*+)"
            + "|(?<=^|[?&])([\\w.%\\[\\]-]{1,64})=([^&#\\s]*+)");

    private static final Pattern SCHEME = Pattern.compile("^[A-Za-z]+ +(?=\\S)");

    /** A copy of a request, as it was declared or as it is stored, with each such value replaced. */
    public JsonNode replace(JsonNode request, UnaryOperator<String> mask) {
        return replace("", request, mask);
    }

    private JsonNode replace(String name, JsonNode value, UnaryOperator<String> mask) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(item -> replace(name, item, mask))
                            .toList());
        }
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((key, member) -> copy.set(key, replace(nameOf(key, value), member, mask)));
            return copy;
        }
        String text = Json.text(value);
        if ((value.isString() || value.isNumber()) && holdsOne(name, text)) {
            Matcher scheme = SCHEME.matcher(text);
            int start = name.matches("(?i).*authorization") && scheme.find() ? scheme.end() : 0;
            return StringNode.valueOf(text.substring(0, start) + mask.apply(text.substring(start)));
        }
        return value.isString() && name.matches("body|path") ? StringNode.valueOf(replaceIn(text, mask)) : value;
    }

    /** What is filled in goes by the name of its element. */
    private static String nameOf(String key, JsonNode holder) {
        return key.equals("value") && Json.text(holder.path("action")).equalsIgnoreCase("fill")
                ? holder.findPath("name")
                        .stringValueOpt()
                        .or(() -> holder.findPath("css").stringValueOpt())
                        .orElse(key)
                : key;
    }

    /** The same for a body or an address. */
    public String replaceIn(String text, UnaryOperator<String> mask) {
        return FIELD.matcher(text).replaceAll(found -> {
            int name = found.group(1) == null ? 3 : 1;
            String value = found.group(name + 1);
            return Matcher.quoteReplacement(text.substring(found.start(), found.start(name + 1))
                    + (holdsOne(found.group(name), value) ? mask.apply(value) : value));
        });
    }

    private boolean holdsOne(String name, String value) {
        return !value.isBlank()
                && CredentialHeuristic.namesOne(name)
                && notSecret.stream().noneMatch(name::equalsIgnoreCase);
    }
}
