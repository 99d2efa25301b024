package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.grading.Judgment;
import dev.study.testkit.ModelServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MeasuredByModelsTest extends JudgeCase {
    private static final Map<String, List<Integer>> VECTORS =
            Map.of("cat", List.of(1, 0), "kitten", List.of(4, 3), "car", List.of(0, 1), "void", List.of(0, 0));

    private void study(String wire, String rubric) {
        project.write("rows.csv", "lang,said\nen,kitten\nen,kitten\nde,car\nde,void\n");
        project.write(
                "study.yaml",
                server.provider(wire, "") + "dataset: rows.csv\ninput: '{{lang}}'\narms: {a: {recorded: '{{said}}'}}\n"
                        + rubric);
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "ollama"})
    void similarIsMeteredAndPaysForTheSameTextsOnce(String wire) {
        judge = request -> {
            List<List<Integer>> vectors = request.body()
                    .path("input")
                    .valueStream()
                    .map(text -> VECTORS.get(text.asString()))
                    .toList();
            return ModelServer.Answer.ok(Json.string(
                    request.path().endsWith("/api/embed")
                            ? Map.of("embeddings", vectors, "prompt_eval_count", 5)
                            : Map.of(
                                    "data",
                                    vectors.stream()
                                            .map(vector -> Map.of("embedding", vector))
                                            .toList(),
                                    "usage",
                                    Map.of("prompt_tokens", 5))));
        };
        study(wire, "criteria: [{id: c, assertion: {similar: cat, model: lab/judge}}]");

        JsonNode report = project.run("--out", "out").exits(0).json();

        assertThat(judgments(report.path("grading").asString()))
                .extracting(Judgment::score)
                .containsExactly(0.8, 0.8, 0.0, null);
        assertThat(report.path("usage"))
                .anyMatch(row -> row.path("role").asString().equals("embedding")
                        && row.path("tokens").asInt() == 15);
        assertThat(grading()).isEqualTo(report.path("grading").asString());
        assertThat(asked()).hasSize(3);
    }

    @Test
    void aJudgeRatesOnTheScaleAndAReportIsSliced() {
        judge = request -> ModelServer.say(
                request,
                "{\"reason\": \"seen\", \"score\": %s}"
                        .formatted(
                                request.prompt().contains("kitten")
                                        ? 4
                                        : request.prompt().contains("void") ? 9 : 1));
        study("openai", "criteria: [{id: c, scale: [1, 5], assertion: {semantic: 'How feline?'}}]\n" + JUDGE);

        String grading = gradingOf(project.run("--out", "out").exits(0));

        assertThat(asked().get(0).raw()).contains("from 1 to 5");
        assertThat(judgments(grading)).extracting(Judgment::score).containsExactly(4.0, 4.0, 1.0, null);
        JsonNode slices = project.study("report", "out", "--grading", grading, "--by", "lang")
                .exits(0)
                .json()
                .path("slices");
        assertThat(slices)
                .extracting(slice -> slice.at("/scores/0/upper").asDouble())
                .containsExactly(4.0, 3.0);
    }
}
