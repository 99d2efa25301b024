package dev.study.grading.internal.assertion;

import dev.study.core.meter.Amount;
import dev.study.spi.Node;
import java.util.List;

/** How many rows of a trace should match: {@code count: 2} or {@code count: {min, max}}, and else at least one. */
record ExpectedMatchCount(long min, long max) {
    private static final int MOST_CITED = 20;

    static ExpectedMatchCount read(Node node) {
        if (!node.present()) {
            return new ExpectedMatchCount(1, Long.MAX_VALUE);
        }
        if (!node.json().isObject()) {
            long exactly = node.count(0, Long.MAX_VALUE, 1);
            return new ExpectedMatchCount(exactly, exactly);
        }
        node.only("min", "max");
        var count = new ExpectedMatchCount(
                node.get("min").count(0, Long.MAX_VALUE, 0), node.get("max").count(0, Long.MAX_VALUE, Long.MAX_VALUE));
        if (count.min > count.max) {
            node.problem("min is above max, so no trace could match", "swap them");
        } else if (count.min == 0 && count.max == Long.MAX_VALUE) {
            node.problem("any trace would match this count", "give a min above 0, or a max");
        }
        return count;
    }

    /**
     * Judges the rows that match.
     *
     * @param undecided how many more may match; {@link Long#MAX_VALUE} when there is no telling
     * @param doubt why they may
     */
    Finding judge(String what, List<String> matches, long undecided, String doubt) {
        long least = matches.size();
        long most = Amount.sum(least, undecided);
        String reason = "expected " + this + " " + what + ", found " + least;
        boolean holds = least >= min && most <= max;
        Finding finding = holds || least > max || most < min
                ? Finding.of(holds, reason)
                : Finding.unknown(reason + ", but " + doubt);
        return finding.citing(matches.stream().limit(MOST_CITED).toList());
    }

    @Override
    public String toString() {
        if (min == max) {
            return "exactly " + min;
        }
        return max == Long.MAX_VALUE ? "at least " + min : min == 0 ? "at most " + max : min + " to " + max;
    }
}
