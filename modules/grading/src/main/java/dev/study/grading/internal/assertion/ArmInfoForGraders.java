package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Glob;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What graders need to know of an arm. Nothing else in grading reads an arm's stored declaration.
 *
 * @param keepsChanges it has {@code keep: changes}
 * @param keep the globs of its {@code keep} otherwise
 * @param workspace the template that names the folder which its trials start from
 * @param recorded its outputs come from the dataset
 * @param masks it was given a value that is masked wherever it appears
 */
public record ArmInfoForGraders(
        boolean keepsChanges, List<String> keep, @Nullable String workspace, boolean recorded, boolean masks) {

    /** From an arm's {@code driver} in a result's manifest. */
    public static ArmInfoForGraders of(JsonNode driver) {
        JsonNode keep = driver.path("keep");
        // A passed variable is null. Format 1 has a word in its place.
        boolean passes = driver.path("env")
                .valueStream()
                .anyMatch(value ->
                        value.isNull() || holdsMask(value) || Json.text(value).equals("passed"));
        return new ArmInfoForGraders(
                keep.isString() && keep.stringValue().equals("changes"),
                keep.valueStream().map(Json::text).toList(),
                driver.hasNonNull("workspace") ? Json.text(driver.path("workspace")) : null,
                driver.has("recorded"),
                passes || holdsMask(driver.path("http")));
    }

    private static boolean holdsMask(JsonNode value) {
        return !value.isMissingNode() && Json.text(value).contains(SecretRedactor.MASK);
    }

    public boolean keepsFiles() {
        return keepsChanges || !keep.isEmpty();
    }

    /** Whether one of its globs takes a file at this path. */
    boolean keeps(Path path) {
        return keep.stream().anyMatch(glob -> Glob.withContents(glob).matches(path));
    }
}
