package dev.study.cli.viewer;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;

/**
 * A labelled text on a page, in each form that a reader can switch to.
 *
 * @param formatted null when there is nothing to lay out
 * @param differences the text with what another lacks marked; null outside a comparison
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record ShownText(
        String label,
        String text,
        @Nullable Markup formatted,
        @Nullable Markup differences) {
    /** One line without these is no Markdown, which spares most short answers the parser. */
    private static final Pattern MARKDOWN = Pattern.compile("[\\n*_`#\\[]");

    /** What a model or a person wrote: JSON, or else Markdown. */
    static ShownText prose(String label, String text) {
        ShownText data = data(label, text);
        return data.formatted == null
                        && MARKDOWN.matcher(text).find()
                        && json(text).isEmpty()
                ? new ShownText(label, text, MarkdownMarkup.of(text).orElse(null), null)
                : data;
    }

    /** What a program wrote: JSON, or else text that is left as it is. */
    static ShownText data(String label, String text) {
        return new ShownText(
                label, text, indented(text).map(json -> Markup.of("pre", json)).orElse(null), null);
    }

    static Markup code(String text, String language) {
        return new Markup("pre", List.of(indented(text).orElse(text).stripTrailing()), language);
    }

    /** Empty unless the text is a JSON object or list that loses no value by being laid out. */
    static Optional<String> indented(String text) {
        return json(text)
                .filter(value -> !repeatsAKey(text))
                .map(value -> Json.pretty(value).strip());
    }

    private static boolean repeatsAKey(String json) {
        try {
            Json.MAPPER
                    .reader()
                    .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .readTree(json);
            return false;
        } catch (JacksonException repeated) {
            return true;
        }
    }

    private static Optional<JsonNode> json(String text) {
        String start = text.stripLeading();
        return start.startsWith("{") || start.startsWith("[")
                ? Optional.of(Json.parseOrMissing(text)).filter(JsonNode::isContainer)
                : Optional.empty();
    }

    ShownText with(Markup marked) {
        return new ShownText(label, text, formatted, marked);
    }
}
