package dev.study.evaluator.internal.store;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.evaluator.Decision;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A sealed evaluation, or a folder that one was retained to.
 *
 * @param retainedFrom in a retained folder, the seal of the evaluation that it came from
 */
public record StoredEvaluation(
        Path path, String seal, Decision decision, @Nullable String retainedFrom) {
    public static final String DECISION = "decision.json";
    public static final String INVENTORY = "artifact.json";
    static final String RETAINED = "retained.json";

    /** Whether a folder is an evaluation's, even a damaged one. */
    public static boolean isAt(Path folder) {
        return Stream.of(DECISION, EvaluationWriter.FILE, INVENTORY)
                .anyMatch(name -> Files.exists(folder.resolve(name)));
    }

    /** Checks every byte first. */
    public static StoredEvaluation open(Path path) {
        var folder = new ResultFolder(path);
        if (!ResultSeal.exists(folder)) {
            throw StudyException.custody(
                    path + " has no seal.json: the evaluation did not end, or the seal was removed");
        }
        try {
            String seal = ResultSeal.verify(folder);
            JsonNode decision = Json.parse(Files.readAllBytes(path.resolve(DECISION)));
            ResultSeal.requireKnownFormat(path.resolve(DECISION), decision);
            Path retained = path.resolve(RETAINED);
            return new StoredEvaluation(
                    path,
                    seal,
                    Json.MAPPER.treeToValue(decision, Decision.class),
                    Files.exists(retained)
                            ? Json.parse(Files.readAllBytes(retained))
                                    .path("seal")
                                    .asString()
                            : null);
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + path + ": " + Text.reason(e));
        }
    }

    static String seal(Path root) throws IOException {
        var folder = new ResultFolder(root);
        String id = ResultSeal.write(folder);
        DurableFiles.delete(folder.local());
        return id;
    }
}
