package dev.study.cli.viewer;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * What a reader has narrowed a grid to. An empty part narrows nothing. A report file applies the same rules in its
 * script.
 *
 * @param failure a cause, or {@link #ANY_FAILURE}
 * @param value what the dataset's column {@code field} is or, with {@code contains}, holds; in lower case
 * @param text sought in ids, inputs, outputs and failures; in lower case
 */
record GridFilter(
        String tag, String criterion, String failure, String field, boolean contains, String value, String text) {
    static final String ANY_FAILURE = "any";

    static GridFilter of(UnaryOperator<String> asked) {
        return new GridFilter(
                asked.apply("tag"),
                asked.apply("criterion"),
                asked.apply("failure"),
                asked.apply("field"),
                asked.apply("match").equals("contains"),
                folded(asked.apply("value")),
                folded(asked.apply("text")));
    }

    private static String folded(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    boolean asksForField() {
        return !field.isEmpty() && !value.isEmpty();
    }

    boolean acceptsField(List<String> values) {
        return values.stream()
                .map(GridFilter::folded)
                .anyMatch(each -> contains ? each.contains(value) : each.equals(value));
    }

    boolean foundIn(String candidate) {
        return folded(candidate).contains(text);
    }
}
