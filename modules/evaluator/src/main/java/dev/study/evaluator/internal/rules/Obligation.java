package dev.study.evaluator.internal.rules;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a target requires.
 *
 * @param execution whether reading files is too little to pass it
 * @param applicability of a conditional, once it is known
 */
public record Obligation(
        String id,
        Kind kind,
        List<String> children,
        String sourceId,
        @Nullable String quote,
        @Nullable String expectation,
        boolean execution,
        @Nullable Applicability applicability) {

    public enum Kind {
        LEAF,
        ALL,
        ANY,
        CONDITIONAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Applicability(boolean applicable, String reason) {}

    public Obligation {
        children = List.copyOf(children);
    }

    public boolean leaf() {
        return kind == Kind.LEAF;
    }

    public boolean waived() {
        return kind == Kind.CONDITIONAL && applicability != null && !applicability.applicable();
    }
}
