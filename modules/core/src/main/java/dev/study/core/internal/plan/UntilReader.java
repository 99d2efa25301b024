package dev.study.core.internal.plan;

import dev.study.core.StudyException;
import dev.study.core.result.Until;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a study's {@code until}, and the rule that {@code --until} puts in place of its own. */
public final class UntilReader {
    public static final String KEY = "until";
    /** The word for running every trial. */
    public static final String NONE = "none";

    private static final List<String> WORDS = Stream.concat(
                    Stream.of(Until.Rule.values()).map(Until.Rule::toString), Stream.of(NONE))
            .toList();

    private UntilReader() {}

    /** Null when every trial is to run. */
    public static @Nullable Until read(Node study, @Nullable String asked) {
        if (asked != null && !WORDS.contains(asked)) {
            throw StudyException.config(
                    "--until has no rule " + Text.quote(asked) + "\n  fix: " + Node.suggest(asked, WORDS));
        }
        Node until = study.get(KEY);
        boolean mapping = until.json().isObject();
        Node rule = mapping ? until.only("rule", "margin").required("rule", "decided") : until;
        String declared = rule.choice(NONE, WORDS);
        BigDecimal margin = mapping ? until.get("margin").decimal().orElse(null) : null;
        if (margin != null && margin.signum() == 0) {
            until.get("margin").problem("no interval lies within a margin of 0", "raise it, or leave it out");
        } else if (margin != null && declared.equals(Until.Rule.GATES.toString())) {
            until.get("margin")
                    .problem("this margin belongs to decided and best", "give it to a gate, with notWorseThan");
        }
        String word = asked == null ? declared : asked;
        return word.equals(NONE) ? null : new Until(Until.Rule.valueOf(word.toUpperCase(Locale.ROOT)), margin);
    }

    /** What to ask for, to plan a study as it was planned before. */
    public static String word(@Nullable Until until) {
        return until == null ? NONE : until.rule().toString();
    }
}
