package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The studies that {@code init} writes. A benchmark is run on a made-up row with that benchmark's fields. */
class InitTest extends ModelCase {
    private String written(String option, String name) throws IOException {
        project.study("init", option, name).exits(0);
        String study = Files.readString(project.folder.resolve("study.yaml"), UTF_8);
        assertThat(study.lines()).hasSizeLessThanOrEqualTo(20);
        return study;
    }

    private Project.Ran runWith(String study, ModelServer.Script model) {
        project.write(
                "study.yaml", study.replace("ollama/", "lab/") + serve(model).provider("openai", ""));
        return project.run().exits(0);
    }

    static Stream<Arguments> benchmarks() {
        return Stream.of(
                arguments(
                        "GSM8K", "{'question': 'q', 'answer': '3 * 400\\n#### 1,200'}", "Answer: 1200", "Answer: 400"),
                arguments(
                        "math500",
                        "{'unique_id': 'u', 'problem': 'q', 'subject': 's', 'answer': '\\\\frac{1}{2}'}",
                        "\\boxed{0.5}",
                        "\\boxed{2}"),
                arguments("mmlu", "{'question': 'q', 'choices': ['1', '2'], 'answer': 1}", "Answer: B", "Answer: A"),
                arguments(
                        "mmlu_pro",
                        "{'question_id': 7, 'question': 'q', 'category': 'c', 'options': ['B', 'A'], 'answer': 'B'}",
                        "Answer: B",
                        "Answer: A"),
                arguments(
                        "arc",
                        "{'id': 'i', 'question': 'q', 'choices': {'text': ['x', 'y']}, 'answerKey': '2'}",
                        "Answer: B",
                        "Answer: A"),
                arguments("bbh", "{'examples': [{'input': 'q', 'target': '(B)'}]}", "**Answer:** B.", "Answer: (A) B"),
                arguments("bbh", "{'examples': [{'input': 'q', 'target': '] )'}]}", "Answer: ] )", "Answer: ]"),
                arguments("bbh", "{'examples': [{'input': 'q', 'target': 'No'}]}", "Answer: no.", "Answer: N"));
    }

    @ParameterizedTest
    @MethodSource("benchmarks")
    void aBenchmarkTellsARightAnswerFromAWrongOne(String name, String row, String right, String wrong)
            throws IOException {
        project.write("row.jsonl", json(row));
        String study = written("--benchmark", name)
                .replaceFirst("hf://[^\\s,]+|\"https://[^\"]+\"", "row*.jsonl")
                .replace("arms:", "arms:\n  other: {model: lab/other}");

        Project.Ran ran = runWith(
                study, request -> ModelServer.say(request, request.model().equals("other") ? wrong : right));

        assertThat(List.of(ran.counts("small"), ran.counts("other")))
                .containsExactly(List.of(1, 0, 0), List.of(0, 1, 0));
    }

    @Test
    @Slow
    @ExtendWith(NeedsSandbox.class)
    void humanEvalRunsTheFunctionInTheReply() throws IOException {
        aBenchmarkTellsARightAnswerFromAWrongOne(
                "HumanEval",
                "{'task_id': 't', 'entry_point': 'f', 'prompt': 'def f():\\n    \\'Gives 2.\\'\\n',"
                        + " 'test': 'def check(candidate):\\n    assert candidate() == 2'}",
                "Here:\n```python\ndef f():\n    return 2\n```",
                "```\ndef f():\n    return 3\n```");
    }

    @ParameterizedTest
    @CsvSource({"rag, with-passage, 1, 5", "agent, clerk, 0, 6", "classifier, bare, 0, 9", "judge, after, 6, 0"})
    void aTemplateRunsAndIsGraded(String name, String arm, int achieved, int unsuccessful) throws IOException {
        Project.Ran ran = runWith(
                written("--template", name),
                request -> ModelServer.say(
                        request,
                        request.model().endsWith("4b") ? json("{'reason': 'r', 'verdict': 'achieved'}") : "Tuesday"));

        assertThat(ran.counts(arm)).containsExactly(achieved, unsuccessful, 0);
    }

    @Test
    void anUnknownNameIsRefusedWithTheNearest() {
        assertThat(project.study("init", "--benchmark", "gsm8").exits(64).err()).contains("did you mean \"gsm8k\"");
    }
}
