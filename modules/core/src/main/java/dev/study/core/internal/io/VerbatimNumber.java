package dev.study.core.internal.io;

import java.math.BigDecimal;

/**
 * A number that prints as it was typed, so that {@code 1.10} and {@code 1e3} reach a model as they stood. Jackson's
 * number nodes cannot be told how to print, but they ask their value.
 */
final class VerbatimNumber extends BigDecimal {
    private final String text;

    VerbatimNumber(String text) {
        super(text);
        this.text = text;
    }

    @Override
    public String toString() {
        return text;
    }
}
