package dev.study.core.internal.plan;

import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The values that an arm runs with and that no result stores, such as those of {@code passEnv}. A result keeps their
 * digests, salted with its id, so that trials which ran with other values are never taken for its own.
 */
public final class UnstoredValueDigests {
    /** The key of the digests in a manifest's {@code host}. */
    public static final String HOST_KEY = "unstored";

    private UnstoredValueDigests() {}

    /** The digests by arm and name. An arm that has no such value is left out. */
    public static ObjectNode digests(StudyPlan plan, String salt) {
        ObjectNode all = Json.object();
        plan.arms()
                .forEach(arm -> digests(values(plan, arm), salt)
                        .forEach((name, digest) ->
                                all.withObjectProperty(arm.name()).put(name, digest)));
        return all;
    }

    /** Whether an arm of an earlier result ran with the values that this one would. */
    public static boolean same(StudyPlan plan, PlannedArm arm, Manifest earlier, String earlierArm) {
        return changed(plan, arm, earlier, earlierArm).findAny().isEmpty();
    }

    /** Names the values that are not those which an earlier result ran with, if there are any. */
    public static Optional<String> changed(StudyPlan plan, Manifest earlier) {
        List<String> names = plan.arms().stream()
                .flatMap(arm -> changed(plan, arm, earlier, arm.name()))
                .distinct()
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", names));
    }

    private static Stream<String> changed(StudyPlan plan, PlannedArm arm, Manifest earlier, String earlierArm) {
        Map<String, String> then = new TreeMap<>();
        JsonNode stored = earlier.host().path(HOST_KEY).path(earlierArm);
        stored.properties().forEach(entry -> then.put(entry.getKey(), Json.text(entry.getValue())));
        return differing(digests(values(plan, arm), earlier.id()), then).stream();
    }

    /** The digests that the machines of a cluster must agree on, for all arms together. */
    public static Map<String, String> acrossMachines(StudyPlan plan, String salt) {
        Map<String, String> values = new TreeMap<>();
        plan.arms().forEach(arm -> values.putAll(values(plan, arm)));
        return acrossMachines(values, salt);
    }

    /** An absolute path is left out, since it differs between machines that do the same. */
    public static Map<String, String> acrossMachines(Map<String, String> values, String salt) {
        Map<String, String> compared = new TreeMap<>(values);
        compared.values().removeIf(value -> value.startsWith("/"));
        return digests(compared, salt);
    }

    /** The names whose digests differ, or that only one side has. */
    public static List<String> differing(Map<String, String> one, Map<String, String> other) {
        return Stream.concat(one.keySet().stream(), other.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(one.get(name), other.get(name)))
                .sorted()
                .toList();
    }

    /** Those of the named variables that are set. */
    public static Map<String, String> passed(Stream<String> names, Map<String, String> environment) {
        Map<String, String> values = new TreeMap<>();
        names.forEach(name -> values.compute(name, (unused, old) -> environment.get(name)));
        return values;
    }

    private static Map<String, String> values(StudyPlan plan, PlannedArm arm) {
        Map<String, String> values = passed(
                arm.driver()
                        .definition()
                        .path("env")
                        .propertyStream()
                        .filter(variable -> variable.getValue().isNull())
                        .map(Map.Entry::getKey),
                plan.declaration().environment());
        values.putAll(arm.driver().masked());
        return values;
    }

    private static Map<String, String> digests(Map<String, String> values, String salt) {
        Map<String, String> digests = new TreeMap<>();
        values.forEach((name, value) -> digests.put(name, Json.digest(List.of(salt, name, value))));
        return digests;
    }
}
