package dev.study.core.internal.plan;

import dev.study.core.internal.driver.Driver;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Arms whose trials share a number of places. Unless a study sets its concurrency, each model that is called directly
 * has a group of its own, and all other arms share one.
 *
 * @param arms their positions, from 1
 * @param width the most trials at once
 * @param adaptive its requests go as fast as the model takes them, which may be fewer at once than the width
 */
public record ConcurrencyGroup(Set<Integer> arms, int width, boolean adaptive) {
    /** Stands for the concurrency of a study that leaves it to its groups. */
    public static final int AUTOMATIC = 0;

    private static final int WIDEST = 64;

    public static List<ConcurrencyGroup> of(StudyPlan plan) {
        int chosen = plan.definition().concurrency();
        Map<String, Set<Integer>> byModel = new LinkedHashMap<>();
        for (int arm = 1; arm <= plan.arms().size(); arm++) {
            Driver driver = plan.arms().get(arm - 1).driver();
            String model = chosen == AUTOMATIC ? driver.pacedBy().orElse("") : "";
            byModel.computeIfAbsent(model, name -> new HashSet<>()).add(arm);
        }
        List<ConcurrencyGroup> groups = new ArrayList<>();
        byModel.forEach((model, arms) ->
                groups.add(new ConcurrencyGroup(arms, model.isEmpty() ? sharedWidth(plan) : WIDEST, !model.isEmpty())));
        return groups;
    }

    /** The width of the group that does not adapt. */
    public static int sharedWidth(StudyPlan plan) {
        int chosen = plan.definition().concurrency();
        return chosen == AUTOMATIC ? plan.usualConcurrency() : chosen;
    }

    /** The most trials at once on one machine. */
    public static int mostAtOnce(StudyPlan plan) {
        return of(plan).stream().mapToInt(ConcurrencyGroup::width).sum();
    }
}
