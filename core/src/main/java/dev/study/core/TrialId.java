package dev.study.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A trial's place in the schedule, written {@code r1-s1-a1}. Ordinals start at 1; {@code arm} is the declared position. */
public record TrialId(int repetition, int scenario, int arm) {
    private static final Pattern FORM = Pattern.compile("r([1-9]\\d{0,7})-s([1-9]\\d{0,7})-a([1-9]\\d{0,7})");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TrialId parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw StudyException.config("\"" + text + "\" is not a trial id; one looks like r1-s1-a1");
        }
        return new TrialId(
                Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
    }

    @JsonValue
    @Override
    public String toString() {
        return "r" + repetition + "-s" + scenario + "-a" + arm;
    }
}
