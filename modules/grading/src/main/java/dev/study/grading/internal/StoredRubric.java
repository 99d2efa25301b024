package dev.study.grading.internal;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the rubric that is stored in a grading, to compare it with another or to find a criterion's goal. Nothing that
 * it names is looked for or run.
 */
public final class StoredRubric {
    private static final List<String> DECIDING = List.of("criteria", "failures", "judges", "reader");

    private final ObjectNode deciding = Json.object();
    private final RubricFiles files;
    private final int rules;

    /** Each is a criterion, a file of its grader and the file's digest. */
    private final Set<List<String>> programFiles = new HashSet<>();

    /** By criterion and scenario, which is null for a criterion that applies to all. */
    private final Map<List<@Nullable String>, String> goals = new HashMap<>();

    public StoredRubric(Grading grading) {
        Path folder = grading.path();
        try {
            files = RubricFiles.ofInputs(folder, folder, new Problems());
            DECIDING.forEach(key -> deciding.set(key, files.keys().get(key).json()));
            deciding.put("key", Sha256.of(files.files().getOrDefault(AnswerKeyOverrides.FILE, new byte[0])));
            JsonNode grader = Json.parse(Files.readAllBytes(folder.resolve("grading.json")))
                    .path("grader");
            rules = grader.path("rules").asInt(0);
            for (JsonNode program : grader.path("programs")) {
                program.path("files")
                        .properties()
                        .forEach(file -> programFiles.add(List.of(
                                Json.text(program.path("criterion")), file.getKey(), Json.text(file.getValue()))));
            }
            for (Node criterion : files.keys().get("criteria").items()) {
                List<@Nullable String> place = Arrays.asList(
                        criterion.get("id").text(""),
                        criterion.get("scenario").text().orElse(null));
                criterion.get("goal").text().ifPresent(goal -> goals.put(place, goal));
            }
        } catch (IOException e) {
            throw StudyException.custody("cannot read the rubric of " + folder + ": " + Text.reason(e));
        }
    }

    /** Whether their authors wrote the same in all that decides a judgment. Gates, versions and layout do not. */
    public boolean judgesLike(StoredRubric other) {
        // A later version may record more of a grader's files, such as what its script imports.
        return deciding.equals(other.deciding)
                && (rules > other.rules || other.programFiles.containsAll(programFiles))
                && (other.rules > rules || programFiles.containsAll(other.programFiles));
    }

    /** Whether it is the very rubric that the result was executed with. */
    public boolean declaredBy(Result result) {
        try {
            return files.storedIn(new ResultFolder(result.path()).inputs());
        } catch (IOException e) {
            throw StudyException.custody("cannot read the rubric of " + result.path() + ": " + Text.reason(e));
        }
    }

    public Optional<String> version() {
        return files.keys().get("version").text();
    }

    /** Whether one version of Study's built-in assertions made both gradings. */
    public boolean hasRulesOf(StoredRubric other) {
        return rules == other.rules;
    }

    /** The position of the goal that a criterion is about. */
    public int goal(String criterion, Scenario scenario) {
        String named =
                goals.getOrDefault(Arrays.asList(criterion, scenario.id()), goals.get(Arrays.asList(criterion, null)));
        return named == null
                ? scenario.goals().size() - 1
                : scenario.goals().stream().map(Goal::id).toList().indexOf(named);
    }
}
