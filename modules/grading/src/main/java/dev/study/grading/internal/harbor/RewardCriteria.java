package dev.study.grading.internal.harbor;

import dev.study.core.TrialId;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.harbor.TaskRewards;
import dev.study.core.internal.harbor.Verification;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The criteria that a study of Harbor tasks has without declaring them. */
public final class RewardCriteria {
    private static final int MOST_MEASURES = 100;

    private RewardCriteria() {}

    /** The study, with the main reward as its criterion if it has tasks and no other. */
    public static Node withDefault(Node study) {
        if (!study.get("dataset").has(HarborDataset.KEY) || study.has("criteria") || study.has("rubric")) {
            return study;
        }
        Node at = study.get("dataset");
        Node assertion = at.mappingOf(Map.of(VerifierAssertions.KEY, at.textOf(TaskRewards.MAIN)));
        Node criterion =
                at.mappingOf(Map.of("id", at.textOf(VerifierAssertions.KEY))).with("assertion", assertion);
        return study.with("criteria", at.listOf(List.of(criterion)));
    }

    public static boolean usedIn(Node criteria) {
        return criteria.json()
                .valueStream()
                .anyMatch(each -> each.path("assertion").has(VerifierAssertions.KEY));
    }

    /**
     * The criteria, and a measure for each further reward that none of them names. A verifier's names are known only once
     * it has run. A measure applies to the tasks that gave its reward in some trial, and its scale holds all that were given.
     */
    public static Node withMeasures(Node criteria, Result result) {
        Set<String> taken = new HashSet<>();
        for (JsonNode criterion : criteria.json()) {
            taken.add(Json.text(criterion.path("id")));
            taken.add(criterion.path("assertion").path(VerifierAssertions.KEY).asString(""));
        }
        Map<String, Set<String>> tasksByName = new TreeMap<>();
        Map<String, TreeSet<BigDecimal>> values = new TreeMap<>();
        for (TrialId id : result.trials()) {
            TrialRecord trial = result.trial(id);
            trial.evidence().stream()
                    .flatMap(row -> Verification.in(row).stream())
                    .forEach(step -> {
                        String main = TaskRewards.main(step.rewards().keySet()).orElse(TaskRewards.MAIN);
                        step.rewards().forEach((name, value) -> {
                            if (!name.equals(main) && !name.isBlank() && !taken.contains(name)) {
                                tasksByName
                                        .computeIfAbsent(name, first -> new TreeSet<>())
                                        .add(trial.scenario().id());
                                values.computeIfAbsent(
                                                name, first -> new TreeSet<>(List.of(BigDecimal.ZERO, BigDecimal.ONE)))
                                        .add(value);
                            }
                        });
                    });
        }
        List<Node> all = new ArrayList<>(criteria.items());
        values.entrySet().stream().limit(MOST_MEASURES).forEach(reward -> {
            for (String task : tasksByName.getOrDefault(reward.getKey(), Set.of())) {
                ObjectNode measure = Json.object().put("id", reward.getKey()).put("scenario", task);
                measure.putArray("scale")
                        .add(reward.getValue().first().doubleValue())
                        .add(reward.getValue().last().doubleValue());
                measure.putObject("assertion").put(VerifierAssertions.KEY, reward.getKey());
                all.add(DocumentReader.of(measure, criteria.origin()));
            }
        });
        return criteria.listOf(all);
    }
}
