package dev.study.grading.internal;

import static dev.study.grading.internal.Fixture.answering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.grading.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChoiceTest {
    private static List<String> accepted(String output) {
        return Stream.of("A", "B", "C", "D", "I")
                .filter(key ->
                        answering(output.replace("¶", "\n")).key(key).verdict("{choice: '{{a}}'}") == Verdict.ACHIEVED)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            B | B
            B | b
            B | (b).
            B | **B**
            A | A
            I | I
            B | B) Paris
            B | b) Paris
            A | A. A large dog
            B | B. Vitamin C
            B | B¶¶A is wrong, and C is too small.
            B | The answer is B.
            B | The answer is (B) Paris, a city.
            B | the answer is b
            B | **Answer:** B
            B | Answer:¶B
            B | {"answer": "B"}
            B | <answer>B</answer>
            B | $\\boxed{\\text{B}}$
            B | 答案是B
            B | I think B.
            B | I would go with option B
            B | A good guess would be B.
            B | A careful reader will see that the answer is B.
            A | The answer is A because it is larger.
            A | The answer is A since B is too small.
            A | A is correct.
            A | I think A fits best.
            B | The answer is B, not A.
            B | It is not A. It is B.
            B | It isn’t A, it’s B.
            B | The answer is (B) E. coli
            B | Answer: B) C
            C | The answer is ‘C’.
            B | B rather than C
            B | A is wrong. B is correct. C is too small.
            B | The answer is B. A common mistake is C.
            B | The answer is B and I am sure.
            B | The answer is B, and C is wrong.
            B | Answer: B¶A) is too small¶C) is too large
            C | The answer is B. Wait, the answer is C.
            C | The answer is B. Actually, it's C.
            B | A) Rome¶B) Paris¶C) Oslo¶¶The correct option is B.
            B | A) Rome¶B) Paris¶C) Oslo¶¶B
            B | Take each answer:¶A) too small¶B) fits¶So B is correct.
            B | The answer is B. A tempting answer is C.
            B | Answer: B¶In short, $\\boxed{A = h f}$.
            B | Answer: B¶¶If it were massless, the answer would be D.
            B | The answer is (B).¶¶Q: Name a gas.¶A: The answer is (D).
            D | The answer is A... sorry, I mean D.
            C | A passt nicht.¶Antwort: C
            C | A no. La respuesta correcta es la C.
            C | La bonne réponse est C, pas A.
            B | A неверно. Правильный ответ: B
            B | A不对。答案：（B）
            B | A は違います。正解はBです。
            B | A is too low. Final answer: 👉 B
            B | 答案：Ｂ
            B | 正确选项是B，A不对。
            B | A resposta é a B.
            B | The correct answer is:¶B) Paris¶A) Rome is in Italy.
            B | Answer: B¶Answer A is wrong.
            B | <answer>It must be option B</answer> and A is wrong
            B | A is low. The answer is «B».
            B | It is called a B. tadpole.
            D | The cause is (D) a lack of vitamins A, B and C.
            """)
    void findsTheLetterThatTheOutputCommitsTo(String letter, String output) {
        assertThat(accepted(output)).containsExactly(letter);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Paris",
                "A dog ran past.",
                "I do not know.",
                "The answer is a dog.",
                "Answer: A dog",
                "Vitamin C helps.",
                "It is 20°C in the U.S.A.",
                "A or B",
                "A/B",
                "A, B, C, D",
                "A¶B¶C¶D",
                "The answer is A or B.",
                "The answer is (A) or (B)",
                "the answer is a or b",
                "The answer is B and C.",
                "Either B or C is correct.",
                "The answer is B, or maybe C.",
                "The answer is B, but it could be C.",
                "The answer is B, although C is also possible.",
                "The answer is A or the answer is B",
                "A is correct. B is correct.",
                "A) Rome¶B) Paris¶C) Oslo",
                "The answer is not B.",
                "I don't think the answer is B.",
                "B is wrong.",
                "(a) First find the radius",
                "(a) Compute the area.",
                "A: Let's think step by step. The mass is",
                "The current (I) flows through the wire",
                "Answer: B (or C)",
                "Antwort: B. Moment, nein, es ist C.",
                "(b) Now find the speed",
                "The answer is A. Let me reconsider: D fits better.",
                "\\boxed{A \\cup B}",
                "正解はBとDです。",
                "答案：B、D",
                "Antwort: B oder D",
                "Solving for $A$ and $B$, we get $A = 0$ and $B = 2$.",
                "It can’t be A.",
                "Option A isn’t correct.",
                "I don’t think the answer is A.",
                "I wouldn’t choose A.",
                "The answer is A) B)",
                "B) Paris or C) Oslo"
            })
    void anOutputThatHedgesOrNamesNoOptionMatchesNoKey(String output) {
        assertThat(accepted(output)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"BD", "d, b", "The answer is (B) and (D).", "Answers: B) Paris, D) Oslo", "\\boxed{B, D}"})
    void aKeyOfSeveralLettersNeedsThemAllAndNoOther(String output) {
        for (String key : List.of("BD", "'B, D'", "[D, B]")) {
            assertThat(answering(output).verdict("{choice: " + key + "}")).isEqualTo(Verdict.ACHIEVED);
            assertThat(answering("B or D").verdict("{choice: " + key + "}")).isEqualTo(Verdict.UNSUCCESSFUL);
        }
        for (String key : List.of("B", "BCD", "D")) {
            assertThat(answering(output).verdict("{choice: " + key + "}")).isEqualTo(Verdict.UNSUCCESSFUL);
        }
    }

    @Test
    void aKeyMustBeLetters() {
        assertThat(answering("B").key(" (b) ").verdict("{choice: '{{a}}'}")).isEqualTo(Verdict.ACHIEVED);
        assertThat(answering("B").key("2").refusalOf("{choice: '{{a}}'}")).contains("\"2\" is not one option letter");
    }
}
