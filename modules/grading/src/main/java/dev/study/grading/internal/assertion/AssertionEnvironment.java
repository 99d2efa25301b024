package dev.study.grading.internal.assertion;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * What Study's own assertions may need of the study that they grade.
 *
 * @param armsToRun the arms, by name, that have not run yet and so can still be mended
 * @param others what only one kind needs, and its own module defines
 */
public record AssertionEnvironment(
        Map<String, String> environment, Path studyFolder, JsonNode armsToRun, List<Object> others) {
    public <T> T get(Class<T> type) {
        return others.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }
}
