package dev.study.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A trial's place in the schedule, written {@code r1-s1-a1}. Ordinals start at 1; {@code arm} is the declared position. */
public record TrialId(int repetition, int scenario, int arm) {
    private static final int MAX_DIGITS = 8;

    /** Every stored row holds one, so no pattern is matched here. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TrialId parse(String text) {
        int scenario = text.indexOf("-s");
        int arm = text.indexOf("-a");
        if (!text.startsWith("r")) {
            throw malformed(text);
        }
        return new TrialId(
                ordinal(text, 1, scenario), ordinal(text, scenario + 2, arm), ordinal(text, arm + 2, text.length()));
    }

    private static int ordinal(String text, int from, int to) {
        if (to <= from || to - from > MAX_DIGITS || text.charAt(from) == '0') {
            throw malformed(text);
        }
        int value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                throw malformed(text);
            }
            value = 10 * value + digit;
        }
        return value;
    }

    private static StudyException malformed(String text) {
        return StudyException.config("\"" + text + "\" is not a trial id; one looks like r1-s1-a1");
    }

    @JsonValue
    @Override
    public String toString() {
        return "r" + repetition + "-s" + scenario + "-a" + arm;
    }
}
