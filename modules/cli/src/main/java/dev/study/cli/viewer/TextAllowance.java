package dev.study.cli.viewer;

import dev.study.spi.internal.Text;

/** How much text one part of a page may hold. Once that is used up, only the start of each further text is shown. */
final class TextAllowance {
    /** It is that of this many of the longest texts. */
    private static final int TEXTS = 10;

    private static final int SHORTEST = 200;

    private final int longest;
    private long left;

    TextAllowance(int longest) {
        this.longest = longest;
        this.left = (long) TEXTS * longest;
    }

    boolean usedUp() {
        return left <= 0;
    }

    String take(String text) {
        int most = usedUp() ? SHORTEST : longest;
        left -= Math.min(text.length(), most);
        return text.length() <= most
                ? text
                : Text.shorten(text, most) + "\n[cut here; study show has all " + Text.count(text.length(), "character")
                        + "]";
    }
}
