package dev.study.evaluator.internal.browser;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The text of a wait. It matches whole words in their letter case, so "valid" is not found in "Invalid". */
final class Phrase {
    /** Digits, and the Latin, Greek and Cyrillic letters. Many other scripts put no space between words. */
    private static final String LETTER = "[0-9A-Za-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u024f\\u0370-\\u052f]";

    private static final String MARKS = "!#$%&()*+,-./:;<=>?@[]^_{|}~'";

    /** Where one end of the phrase is a word's edge: by the letters beside it, or by being the edge of a text node. */
    private record Edge(String byLetters, String byNode) {}

    private final String escaped;
    private final Edge start;
    private final Edge end;

    Phrase(String typed) {
        String text = typed.strip().replaceAll("[\\s\\u00a0]+", " ");
        // The browser reads the pattern, and knows none of Java's ways to quote.
        escaped = text.chars()
                .mapToObj(c -> c == ' ' ? "\\s+" : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
        String[] words = text.replaceAll("[ \"" + Pattern.quote(MARKS) + "]+", " ")
                .strip()
                .split(" ", -1);
        start = new Edge(
                text.matches("(?s)" + LETTER + ".*") ? "(?<!" + LETTER + ")" : "", nodeWith("| " + words[0] + " "));
        end = new Edge(
                text.matches("(?s).*" + LETTER) ? "(?!" + LETTER + ")" : "",
                nodeWith(" " + words[words.length - 1] + " |"));
    }

    /** A test for a text node inside the element. Its marks count as spaces, and a bar stands at each of its ends. */
    private static String nodeWith(String part) {
        String spaced = "translate(., concat(\"%s\", '\"'), '%s')".formatted(MARKS, " ".repeat(MARKS.length() + 1));
        return "[.//text()[contains(concat('| ', normalize-space(%s), ' |'), '%s')]]".formatted(spaced, part);
    }

    /** An element's text runs on into its children's, as in {@code <li>bread<button>Remove}, so letters do not suffice. */
    Locator on(Page page) {
        return matching(page, start.byLetters(), end.byLetters(), "")
                .or(matching(page, start.byLetters(), "", end.byNode()))
                .or(matching(page, "", end.byLetters(), start.byNode()))
                .or(matching(page, "", "", start.byNode() + end.byNode()));
    }

    private Locator matching(Page page, String before, String after, String nodes) {
        return page.getByText(Pattern.compile(before + escaped + after)).locator("xpath=self::*" + nodes);
    }

    Locator in(Locator element) {
        return element.filter(new Locator.FilterOptions().setHas(on(element.page())));
    }
}
