package dev.study.report;

import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.ScenarioInputs;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The id, input digest and cluster of each scenario of a study, which is enough to find the same scenario in another
 * study.
 */
final class ScenarioIndex {
    /** {@code input} is a digest of what the goals ask. */
    record Entry(String id, String input, @Nullable String cluster) {}

    private final List<Entry> entries;

    /** {@code scenarios} gives the scenario of a trial. */
    ScenarioIndex(Manifest.Definition definition, Function<TrialId, Scenario> scenarios) {
        entries = IntStream.rangeClosed(1, definition.scenarios())
                .mapToObj(ordinal -> scenarios.apply(new TrialId(1, ordinal, 1)))
                .map(scenario -> new Entry(scenario.id(), Json.digest(ScenarioInputs.of(scenario)), scenario.cluster()))
                .toList();
    }

    int size() {
        return entries.size();
    }

    Entry get(int ordinal) {
        return entries.get(ordinal - 1);
    }

    /** Which scenarios two studies share. */
    static final class Match {
        /** By a later scenario's ordinal, the earlier one's with the same id and input, or 0. */
        final int[] partners;

        /** The ids that both have, with different inputs. */
        final List<String> changed = new ArrayList<>();

        final int paired;

        Match(ScenarioIndex before, ScenarioIndex after) {
            Map<String, Integer> ordinals = new HashMap<>();
            for (int ordinal = 1; ordinal <= before.size(); ordinal++) {
                ordinals.put(before.get(ordinal).id(), ordinal);
            }
            partners = new int[after.size() + 1];
            for (int ordinal = 1; ordinal <= after.size(); ordinal++) {
                Entry entry = after.get(ordinal);
                Integer partner = ordinals.get(entry.id());
                if (partner != null && before.get(partner).input().equals(entry.input())) {
                    partners[ordinal] = partner;
                } else if (partner != null) {
                    changed.add(entry.id());
                }
            }
            paired =
                    (int) Arrays.stream(partners).filter(partner -> partner > 0).count();
        }

        /** Why so few pair, and what to do about it. */
        String advice() {
            String cause = changed.isEmpty()
                    ? "their ids differ"
                    : "the input differs for " + Text.count(changed.size(), "shared id") + ", such as "
                            + Text.quote(changed.get(0));
            return cause + "\n  fix: scenarios pair by id and input, so give the dataset an id column, and put a prompt"
                    + " that changes in the arm, not in the input";
        }
    }
}
