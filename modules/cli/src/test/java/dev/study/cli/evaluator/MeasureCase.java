package dev.study.cli.evaluator;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Deliveries that tell a scripted judge what to say. That tries the bookkeeping, and shows nothing of any model. */
abstract class MeasureCase {
    Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) throws IOException {
        project = new Project(folder);
        project.write("SPEC.md", "It works.\n");
        project.write("manifest.yaml", """
                targets: [{id: spec, path: SPEC.md}]
                obligations: [{id: works, quote: It works}]
                files: [{path: say.txt}]
                """);
        try (InputStream judge = MeasureCase.class.getResourceAsStream("/dev/study/cli/measure/judge.py")) {
            Files.copy(judge, folder.resolve("judge.py"));
        }
    }

    /** Writes a delivery, and returns its entry in a list. */
    String entry(String id, String says, String rest) {
        project.write(id + "/say.txt", says + " " + id);
        return "  - {id: %s, manifest: manifest.yaml, artifact: %s, %s}\n".formatted(id, id, rest);
    }

    /** An evaluator that may make two invocations, and needs one. Each {@code mended} gives it another identity. */
    static String evaluator(String... mended) {
        return "agents: {judge: {command: [python3, judge.py, %s]}}\nbudget: {invocations: 2}\n"
                .formatted(String.join(", ", mended));
    }

    Project.Ran measure(String verb, String... flags) {
        return project.study(Stream.concat(
                        Stream.of("evaluation", verb, "measure.yaml", "out", "--format", "json"), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** The ids of the evaluations that were started, in order. */
    List<String> started() throws IOException {
        return Files.readAllLines(project.folder.resolve("out/budget.jsonl")).stream()
                .map(Json::parseOrMissing)
                .filter(row -> row.path("type").asString().equals("start"))
                .map(row -> row.path("item").asString())
                .toList();
    }

    static String share(JsonNode rate) {
        return rate.path("count").asInt() + "/" + rate.path("of").asInt();
    }
}
