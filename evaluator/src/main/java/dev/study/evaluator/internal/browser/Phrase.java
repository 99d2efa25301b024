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

    private final Pattern anywhere;
    private final Pattern whole;
    private final String words;

    Phrase(String typed) {
        String text = typed.strip().replaceAll("[\\s\\u00a0]+", " ");
        // The browser reads the pattern, and knows none of Java's ways to quote.
        String escaped = text.chars()
                .mapToObj(c -> c == ' ' ? "\\s+" : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
        anywhere = Pattern.compile(escaped);
        whole = Pattern.compile((text.matches("(?s)" + LETTER + ".*") ? "(?<!" + LETTER + ")" : "")
                + escaped
                + (text.matches("(?s).*" + LETTER) ? "(?!" + LETTER + ")" : ""));
        words = text.replaceAll("[ \"" + Pattern.quote(MARKS) + "]+", " ").strip();
    }

    Locator on(Page page) {
        // An element's text runs on into its children's, as in <li>bread<button>Remove, so each node is tried too.
        String spaced = "translate(., concat(\"%s\", '\"'), '%s')".formatted(MARKS, " ".repeat(MARKS.length() + 1));
        String inNode = "xpath=self::*[text()[contains(concat(' ', normalize-space(%s), ' '), ' %s ')]]"
                .formatted(spaced, words);
        return page.getByText(whole).or(page.getByText(anywhere).locator(inNode));
    }

    Locator in(Locator element) {
        return element.filter(new Locator.FilterOptions().setHas(on(element.page())));
    }
}
