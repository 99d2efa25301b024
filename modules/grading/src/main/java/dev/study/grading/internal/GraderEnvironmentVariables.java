package dev.study.grading.internal;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.UnstoredValueDigests;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The variables that {@code passEnv} hands to graders. No fingerprint holds them, and they can decide a verdict. */
public final class GraderEnvironmentVariables {
    private GraderEnvironmentVariables() {}

    public static Stream<String> of(Rubric rubric) {
        return names(rubric.keys().json().findValues("passEnv").stream());
    }

    /** Those of the arms that also grade. */
    public static Stream<String> ofArms(JsonNode study, Predicate<JsonNode> grades) {
        return names(study.path("arms").valueStream().filter(grades).map(arm -> arm.path("passEnv")));
    }

    private static Stream<String> names(Stream<JsonNode> lists) {
        return lists.flatMap(JsonNode::valueStream).map(Json::text);
    }

    public static Map<String, String> digests(Stream<String> names, Map<String, String> environment, String salt) {
        return UnstoredValueDigests.acrossMachines(UnstoredValueDigests.passed(names, environment), salt);
    }

    public static void requireSame(
            List<String> names, Map<String, String> environment, String salt, Map<String, String> coordinators) {
        List<String> others =
                UnstoredValueDigests.differing(digests(names.stream(), environment, salt), coordinators).stream()
                        .filter(names::contains)
                        .toList();
        if (!others.isEmpty()) {
            throw StudyException.config("a grader's passEnv here is not the coordinator's, in "
                    + String.join(", ", others) + "\n  fix: give those variables the same values on both");
        }
    }
}
