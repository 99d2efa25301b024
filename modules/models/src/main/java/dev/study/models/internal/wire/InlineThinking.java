package dev.study.models.internal.wire;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reply's text, split into its leading {@code <think>} block and the answer. */
public record InlineThinking(String thinking, String answer) {
    private static final String OPEN = "<think>";
    private static final String CLOSE = "</think>";
    private static final Pattern OPENED = Pattern.compile("\\s*+" + OPEN);

    /** In the midst of a line, the opening tag is only spoken of. */
    private static final Pattern OPENS_BLOCK = Pattern.compile("(?m)^[ \\t]*+" + OPEN + "|" + OPEN + "[ \\t]*+$");

    private static final Pattern FENCE = Pattern.compile("(?m)^[ \\t]*+(?:```|~~~)");

    /** A closing tag, or else a stretch of text in which one is only spoken of. */
    private static final Pattern CLOSE_OR_MENTION = Pattern.compile(String.join(
            "|",
            "(?<tag>" + CLOSE + ")",
            "(?m:^[ \\t]*+(?<fence>```|~~~)(?s:.*?)^[ \\t]*+\\k<fence>)",
            "(?<!`)`++[^`\\n]++`++",
            "(?<!\\\\)\"(?:[^\"\\\\\\n]++|\\\\.)*+\"",
            "“[^“”\\n]*+”",
            "(?<![\\p{L}\\d])[bfr]?'[^'\\n]*+'(?!\\p{L})",
            "(?:‘|\\*\\*)" + CLOSE + "(?:’|\\*\\*)",
            OPEN + "[^<\\n]*+" + CLOSE,
            // A word of a sentence.
            "\\p{L} " + CLOSE + "(?= \\p{Ll}|[.,;:?!]|\\s*+\\z)"));

    public static InlineThinking of(String text) {
        if (!text.contains("think>")) {
            return new InlineThinking("", text);
        }
        Matcher opened = OPENED.matcher(text);
        if (opened.lookingAt()) {
            int close = text.indexOf(CLOSE);
            return close < 0
                    ? new InlineThinking(text.substring(opened.end()).strip(), "")
                    : parted(text, opened.end(), close);
        }
        // Some chat templates put the opening tag in the prompt, so that a reply has only the closing one.
        Matcher block = OPENS_BLOCK.matcher(text);
        int open = block.find() ? block.start() : text.length();
        // Thinking may abandon a draft, and its fence must not pair with one in the answer.
        boolean paired = FENCE.matcher(text).results().count() % 2 == 0;
        Matcher found = CLOSE_OR_MENTION.matcher(
                paired
                        ? text
                        : FENCE.matcher(text)
                                .replaceAll(fence -> " ".repeat(fence.group().length())));
        while (found.find() && found.start() < open) {
            if (found.start("tag") >= 0) {
                return parted(text, 0, found.start());
            }
        }
        return new InlineThinking("", text);
    }

    private static InlineThinking parted(String text, int from, int close) {
        return new InlineThinking(
                text.substring(from, close).strip(),
                text.substring(close + CLOSE.length()).stripLeading());
    }
}
