package dev.study.evaluator.internal.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.Selectors;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds on a page the text that a {@code wait} step waits for. It matches whole words in their letter case, so "valid"
 * is not found in "Invalid".
 */
final class PageTextMatcher {
    /** Digits, and the Latin, Greek and Cyrillic letters. Many other scripts put no space between words. */
    private static final String LETTER = "[0-9A-Za-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u024f\\u0370-\\u052f]";

    private static final String ENGINE = "phrase";

    private final String text;

    PageTextMatcher(String typed) {
        text = typed.strip().replaceAll("[\\s\\u00a0]+", " ");
    }

    /** The engine runs apart from a page's own scripts, which cannot alter it. */
    static void register(Playwright playwright) throws IOException {
        try (InputStream script = requireNonNull(PageTextMatcher.class.getResourceAsStream("phrase.js"))) {
            playwright
                    .selectors()
                    .register(
                            ENGINE,
                            new String(script.readAllBytes(), UTF_8),
                            new Selectors.RegisterOptions().setContentScript(true));
        }
    }

    /** An element's text runs on into its children's, as in {@code <li>bread<button>Remove}, so a node's edge ends a word too. */
    Locator on(Page page) {
        return page.getByText(Pattern.compile(whole(escaped(""))))
                .or(page.getByText(Pattern.compile(escaped(""))).locator(ENGINE + "=" + whole(escaped("\\x01*"))));
    }

    /** The browser reads the pattern, and knows none of Java's ways to quote. */
    private String escaped(String between) {
        return text.chars()
                .mapToObj(c -> c == ' ' ? (between.isEmpty() ? "\\s+" : "\\s[\\s\\x01]*") : "\\u%04x".formatted(c))
                .collect(Collectors.joining(between));
    }

    private String whole(String pattern) {
        return (text.matches("(?s)" + LETTER + ".*") ? "(?<!" + LETTER + ")" : "")
                + pattern
                + (text.matches("(?s).*" + LETTER) ? "(?!" + LETTER + ")" : "");
    }

    Locator in(Locator element) {
        return element.filter(new Locator.FilterOptions().setHas(on(element.page())));
    }
}
