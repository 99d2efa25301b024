package dev.study.cli.viewer;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * An element for a page's script to build. It has no attributes, so it can neither run nor load anything.
 *
 * @param children each a {@code String} or a {@code Markup}
 * @param note a list's first number, a code block's language or a link's address, which is only ever shown
 */
record Markup(
        String tag,
        List<Object> children,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String note) {
    static Markup of(String tag, List<Object> children) {
        return new Markup(tag, children, "");
    }

    static Markup of(String tag, String text) {
        return of(tag, List.of(text));
    }
}
