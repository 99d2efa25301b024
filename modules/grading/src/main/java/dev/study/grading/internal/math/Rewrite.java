package dev.study.grading.internal.math;

import java.util.List;
import java.util.regex.Pattern;

/** One way of writing something in a number or a formula, and the spelling that takes its place. */
public record Rewrite(Pattern written, String spelling) {
    public Rewrite(String written, String spelling) {
        this(Pattern.compile(written), spelling);
    }

    public static String all(List<Rewrite> rewrites, String original) {
        String text = original;
        for (Rewrite rewrite : rewrites) {
            text = rewrite.written.matcher(text).replaceAll(rewrite.spelling);
        }
        return text;
    }
}
