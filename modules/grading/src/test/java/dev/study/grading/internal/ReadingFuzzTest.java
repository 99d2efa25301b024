package dev.study.grading.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.grading.Judgment;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** No mixture or repetition of the pieces that the readers look for makes one of them fail. */
class ReadingFuzzTest {
    private static final String[] PIECES =
            ("\\boxed{@}@{@(@)@[@]@\\frac@\\sqrt@^@_@!@-@+@*@/@=@<@≥@±@≈@:@,@.@ @\n@$@\\@|@1@0@999@1,000@1.000@1e9999@½@²@٣@𝟗"
                            + "@x@i@A@B@I@a@ or @ and @Answer: @The answer is @<answer>@####@Wait, @\\pi@\\log@\\text{@\\{@\\}@\\cup@\\infty@%@€@m@\"@{\"n\":"
                            + "@```@<think>@</think>@\\begin{pmatrix}@\\end{pmatrix}@&@答案是")
                    .split("@");
    private static final String RUBRIC = """
            criteria:
              - {id: number, assertion: {number: 1}}
              - {id: extracted, assertion: {number: 1, extract: '(.*)'}}
              - {id: choice, assertion: {choice: B}}
              - {id: math, assertion: {math: 'x = 1'}}
              - {id: json, assertion: {json: {n: 1}}}
            """;

    @Test
    void noOutputMakesAReaderFail() {
        var random = new Random(7);
        for (int round = 0; round < 150; round++) {
            var piece = new StringBuilder();
            random.ints(1 + random.nextInt(round % 10 == 0 ? 3 : 10), 0, PIECES.length)
                    .forEach(i -> piece.append(PIECES[i]));
            String body = piece.toString().repeat(round % 10 == 0 ? 1_000 : round % 10 == 1 ? 40 : 1);
            String output = new String[] {"%s", "\\boxed{%s}", "Answer: %s"}[random.nextInt(3)].replace("%s", body);
            for (Judgment judgment : Fixture.answering(output).judgments(RUBRIC)) {
                // A stated limit is no failure.
                assertThat(judgment.reason().contains("more than 1,000") ? "" : judgment.reason())
                        .as("%s of %s", judgment.criterion(), piece)
                        .doesNotContain("the grader failed");
            }
        }
    }
}
