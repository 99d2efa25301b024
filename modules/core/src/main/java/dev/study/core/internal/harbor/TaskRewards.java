package dev.study.core.internal.harbor;

import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The rules for rewards: how a verifier writes them, which is the main one, and how a task's steps add up. */
public final class TaskRewards {
    public static final String MAIN = "reward";

    private static final int MOST = 100;

    private TaskRewards() {}

    /** From {@code reward.json} or {@code reward.txt}. Throws {@link IllegalArgumentException} to say what is wrong. */
    public static Map<String, BigDecimal> parse(String file, String text) {
        Map<String, BigDecimal> rewards = new TreeMap<>();
        try {
            if (file.endsWith(".txt")) {
                rewards.put(MAIN, finite(text.strip()));
            } else {
                for (Map.Entry<String, JsonNode> each :
                        Json.parseOrMissing(text).properties()) {
                    JsonNode value = each.getValue();
                    rewards.put(
                            each.getKey(),
                            finite(value.isBoolean() ? value.asBoolean() ? "1" : "0" : value.toString()));
                }
            }
        } catch (NumberFormatException e) {
            rewards.clear();
        }
        if (rewards.isEmpty() || rewards.size() > MOST) {
            throw new IllegalArgumentException("wrote " + Text.quote(Text.shorten(text, 200)) + " to " + file
                    + ", and not " + (file.endsWith(".txt") ? "a number" : "up to " + MOST + " named numbers"));
        }
        return rewards;
    }

    /** Through a double, so that no exponent makes later sums slow. */
    private static BigDecimal finite(String number) {
        return plain(BigDecimal.valueOf(new BigDecimal(number).doubleValue()));
    }

    private static BigDecimal plain(BigDecimal number) {
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }

    /** The name of the main one: {@code reward}, or else the only one. */
    public static Optional<String> main(Set<String> names) {
        return names.contains(MAIN)
                ? Optional.of(MAIN)
                : names.stream().filter(only -> names.size() == 1).findFirst();
    }

    /** The first of {@code least} that is not met. */
    public static Optional<String> unmet(Map<String, BigDecimal> least, Map<String, BigDecimal> rewards) {
        return least.entrySet().stream()
                .filter(bar -> Optional.ofNullable(rewards.get(bar.getKey()))
                        .filter(earned -> earned.compareTo(bar.getValue()) >= 0)
                        .isEmpty())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /**
     * A task's rewards from those of its first steps.
     *
     * @param counted how many steps count. Those past the end of {@code steps} earn 0, as does a name that a step lacks
     */
    public static Map<String, BigDecimal> ofTask(
            List<Map<String, BigDecimal>> steps, int counted, boolean lastStepDecides) {
        Map<String, BigDecimal> total = new TreeMap<>();
        if (lastStepDecides) {
            steps.get(steps.size() - 1)
                    .forEach((name, value) -> total.put(name, steps.size() < counted ? BigDecimal.ZERO : value));
        } else {
            steps.forEach(step -> step.forEach((name, value) -> total.merge(name, value, BigDecimal::add)));
            total.replaceAll((name, sum) -> plain(sum.divide(BigDecimal.valueOf(counted), MathContext.DECIMAL128)));
        }
        return total;
    }
}
