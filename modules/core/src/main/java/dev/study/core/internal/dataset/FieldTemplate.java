package dev.study.core.internal.dataset;

import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * A value whose strings may name fields as {@code {{field}}} or {@code {{a.b}}}. It is filled in one pass, so a
 * field's value is never expanded again.
 */
public final class FieldTemplate {
    private static final Pattern FIELD = Pattern.compile("\\{\\{\\s*+([^{}\"\\n]{1,200}?)\\s*+}}");

    private final Node source;

    /** How often it names each field. */
    private final Map<String, Integer> uses = new LinkedHashMap<>();

    private final Set<String> fields = uses.keySet();

    public FieldTemplate(Node source) {
        this.source = source;
        collect(source.json());
    }

    private void collect(JsonNode value) {
        if (value.isString()) {
            FIELD.matcher(value.stringValue()).results().forEach(found -> uses.merge(found.group(1), 1, Integer::sum));
        }
        value.forEach(this::collect);
    }

    /** Where it was declared. */
    public Node source() {
        return source;
    }

    /** The fields that it names, in order. */
    public Set<String> fields() {
        return Collections.unmodifiableSet(fields);
    }

    /** Whether these templates name nothing but {@code names} and parts of them. */
    public static boolean nameOnly(List<FieldTemplate> templates, Set<String> names) {
        return templates.stream()
                .flatMap(template -> template.fields.stream())
                .allMatch(field -> names.contains(field.split("\\.", 2)[0]));
    }

    /** How many characters a row's fields would put into it. */
    long filledIn(JsonNode row) {
        long length = 0;
        for (Map.Entry<String, Integer> use : uses.entrySet()) {
            length += (long) use.getValue()
                    * Json.text(orNull(RowFields.find(row, use.getKey()))).length();
        }
        return length;
    }

    /**
     * Notes each field that a scenario's row lacks or leaves null.
     *
     * @param supplied names that the caller fills in itself, such as {@code input}
     * @return whether the row has them all
     */
    public boolean check(String scenario, JsonNode row, Set<String> supplied) {
        return checkRow("scenario " + Text.quote(scenario), row, supplied);
    }

    /** The same for any row. {@code whose} is such as {@code example 2}. */
    public boolean checkRow(String whose, JsonNode row, Set<String> supplied) {
        boolean whole = true;
        for (String field : fields) {
            JsonNode value = RowFields.find(row, field);
            if ((value.isMissingNode() || value.isNull()) && !supplied.contains(field.split("\\.", 2)[0])) {
                whole = false;
                String what = whose + " has no " + (value.isNull() ? "value for " : "field ") + Text.quote(field);
                source.rowProblem(
                        field, what, () -> value.isNull() ? "fill it in, or remove the row" : fix(field, row));
            }
        }
        return whole;
    }

    /** Notes each field that reaches into what the caller supplies, such as {@code input.text}, and is not there. */
    public void checkSupplied(String scenario, JsonNode supplied) {
        for (String field : fields) {
            if (supplies(supplied, field) && RowFields.find(supplied, field).isMissingNode()) {
                source.rowProblem(
                        field,
                        "scenario " + Text.quote(scenario) + " has no " + Text.quote(field),
                        "name a part that it has");
            }
        }
    }

    /** Values for {@link #render(Function)}: what the caller supplies, and the row's for every other name. */
    public static Function<String, JsonNode> values(JsonNode supplied, Function<String, JsonNode> row) {
        return field -> supplies(supplied, field) ? RowFields.find(supplied, field) : row.apply(field);
    }

    private static boolean supplies(JsonNode supplied, String field) {
        return supplied.has(field.split("\\.", 2)[0]);
    }

    private static String fix(String field, JsonNode row) {
        List<String> alike = RowFields.alike(row.propertyNames(), field);
        if (alike.size() > 1) {
            return "it could mean " + String.join(" or ", alike) + "; spell one exactly";
        }
        return row.isEmpty() ? "templates read the rows of a dataset" : Node.suggest(field, row.propertyNames());
    }

    /** Fills it in. A string that is exactly one field takes that field's JSON type. */
    public JsonNode render(JsonNode row) {
        return render(field -> RowFields.find(row, field));
    }

    /** Fills it in, as text. */
    public String text(JsonNode row) {
        return Json.text(render(row));
    }

    /** Fills it in with what {@code values} gives for each name. */
    public JsonNode render(Function<String, JsonNode> values) {
        return fields.isEmpty() ? source.json() : fill(source.json(), values);
    }

    private static JsonNode fill(JsonNode template, Function<String, JsonNode> values) {
        if (template.isObject()) {
            ObjectNode filled = Json.object();
            template.properties()
                    .forEach(member -> filled.set(member.getKey(), orNull(fill(member.getValue(), values))));
            return filled;
        }
        if (template.isArray()) {
            ArrayNode filled = Json.array();
            template.forEach(item -> filled.add(orNull(fill(item, values))));
            return filled;
        }
        if (!template.isString()) {
            return template;
        }
        Matcher found = FIELD.matcher(template.stringValue());
        if (found.matches()) {
            return values.apply(found.group(1));
        }
        return StringNode.valueOf(
                found.replaceAll(field -> Matcher.quoteReplacement(Json.text(orNull(values.apply(field.group(1)))))));
    }

    private static JsonNode orNull(JsonNode value) {
        return value.isMissingNode() ? NullNode.getInstance() : value;
    }
}
