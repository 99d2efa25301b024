package dev.study.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.drivers.internal.worker.Adapters;
import dev.study.drivers.internal.workspace.Variables;
import dev.study.grading.internal.Rubric;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The variables that {@code passEnv} hands to graders. No fingerprint holds them, and they can decide a verdict. */
final class PassedVariables {
    private PassedVariables() {}

    static Stream<String> of(Rubric rubric) {
        return names(rubric.keys().json().findValues("passEnv").stream());
    }

    static Stream<String> ofAdapters(JsonNode study) {
        return names(study.path("arms").valueStream().filter(Adapters::grades).map(arm -> arm.path("passEnv")));
    }

    private static Stream<String> names(Stream<JsonNode> lists) {
        return lists.flatMap(JsonNode::valueStream).map(Json::text);
    }

    /** As for an arm, keys and absolute paths are left out: they differ between machines that do the same. */
    static Map<String, String> digests(Stream<String> names, Map<String, String> environment) {
        Map<String, String> digests = new TreeMap<>();
        names.forEach(name -> {
            String value = environment.get(name);
            if (value != null && !Variables.holdsKey(name, value) && !value.startsWith("/")) {
                digests.put(name, Sha256.of(value.getBytes(UTF_8)));
            }
        });
        return digests;
    }

    static void requireSame(List<String> names, Map<String, String> environment, Map<String, String> coordinators) {
        Map<String, String> own = digests(names.stream(), environment);
        List<String> others = names.stream()
                .distinct()
                .filter(name -> !Objects.equals(own.get(name), coordinators.get(name)))
                .toList();
        if (!others.isEmpty()) {
            throw StudyException.config("a grader's passEnv here is not the coordinator's, in "
                    + String.join(", ", others) + "\n  fix: give those variables the same values on both");
        }
    }
}
