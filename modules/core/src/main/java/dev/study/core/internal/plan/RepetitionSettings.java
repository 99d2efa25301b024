package dev.study.core.internal.plan;

import dev.study.core.Schedule;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;

/** How often each arm meets each scenario, and in which order the arms go. */
record RepetitionSettings(int count, List<List<Integer>> order) {
    /** {@code inDataset} is the number of rows that each scenario has, when the dataset holds the repetitions. */
    static RepetitionSettings read(Node study, List<String> arms, OptionalInt inDataset) {
        List<List<Integer>> order = study.get("order").items().stream()
                .map(row -> positions(row, arms))
                .toList();
        if (study.has("order") && order.isEmpty()) {
            study.get("order").problem("order has no row", "give one row per repetition, or leave it out");
        }
        Node declared = study.get("repetitions");
        int count = (int) declared.count(1, Schedule.MAX_TRIALS, order.isEmpty() ? inDataset.orElse(1) : order.size());
        if (!order.isEmpty() && count != order.size()) {
            declared.problem(
                    "repetitions is %d, but order has %s".formatted(count, Text.count(order.size(), "row")),
                    "leave out repetitions");
        } else if (inDataset.isPresent() && count != inDataset.getAsInt()) {
            (declared.present() ? declared : study.get("order"))
                    .problem(
                            "the study asks for %s, but the dataset's repetition column has %d for each scenario"
                                    .formatted(Text.count(count, "repetition"), inDataset.getAsInt()),
                            "leave it out: the dataset decides");
        }
        return new RepetitionSettings(count, order);
    }

    private static List<Integer> positions(Node row, List<String> arms) {
        List<String> named = row.texts();
        if (named.size() != arms.size() || !new HashSet<>(named).containsAll(arms)) {
            row.problem("a row of order must name every arm once", "write it like [" + String.join(", ", arms) + "]");
        }
        return named.stream().map(name -> arms.indexOf(name) + 1).toList();
    }
}
