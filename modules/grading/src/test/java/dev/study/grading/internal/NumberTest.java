package dev.study.grading.internal;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static dev.study.grading.internal.Fixture.answering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberTest {
    private static final String LAST = "{number: '{{a}}'}";
    private static final String EXTRACTED = "{number: '{{a}}', extract: 'A:(.*)'}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            So it is 18.                     | 18
            3 apples and 4 pears make 7      | 7
            18.00                            | 18
            007                              | 7
            It costs $1,234.50!              | 1234.5
            1234.5                           | $1,234.50
            It is -5                         | -5
            It is −5                         | -5
            It is –5                         | -5
            -$5                              | -5
            -$\\$5$                          | -5
            $-5                              | -5
            USD-5                            | -5
            x = - 5                          | -5
            negative 5                       | -5
            (-5)                             | -5
            **-5**                           | -5
            - 5                              | 5
            10-12                            | 12
            10–12                            | 12
            10%-12%                          | 12
            $10-$12                          | 12
            the total--5                     | 5
            COVID-19                         | 19
            about 50%.                       | 50
            .5                               | 0.5
            it is -.5                        | -0.5
            so...5                           | 5
            1,23,456                         | 123456
            1.234.567,8                      | 1234567.8
            12 000                           | 12000
            1'234'567                        | 1234567
            1,2,3                            | 3
            12, 345                          | 345
            \\boxed{1{,}234}                 | 1234
            $\\boxed{\\$1,\\!234}$           | 1234
            \\(\\boxed{-3}\\)                | -3
            2 + 3.1 \\approx5                | 5
            1.5e3                            | 1500
            1E-3                             | 0.001
            6 \\times 10^{-3}                | 0.006
            3 x 10^8                         | 3e8
            2^3                              | 8
            3/4                              | 0.75
            -\\frac{3}{4}                    | -0.75
            2\\frac{1}{2}                    | 2.5
            2/6                              | 1/3
            25 m^2                           | 25
            25 \\text{ cm}^2                 | 25
            44 g of CO2                      | 44
            \\boxed{- 5}                     | -5
            $- \\frac{1}{2}$                 | -0.5
            so \\( - 5\\)                    | -5
            $x$ - 5                          | 5
            _-3_                             | -3
            -R$5                             | -5
            6.02 × 10²³                      | 6.02e23
            2 × 10⁻³                         | 0.002
            25 m²                            | 25
            2½                               | 2.5
            -¾                               | -0.75
            \\boxed{\\color{blue}{42}}        | 42
            Έχει 12 παιδιά                   | 12
            So x = $ - 5$                    | -5
            3.2 × 10⁰                        | 3.2
            Entre 10 $ - 20 $                | 20
            It is 25⁰C                       | 25
            A7                               | 7
            答案是４２。                       | 42
            123456789012345678901234567890   | 123456789012345678901234567890
            """)
    void readsTheLastNumber(String output, String key) {
        Judgment judgment = answering(output).key(key).judgment(LAST);
        assertThat(judgment.verdict()).as(judgment.reason()).isEqualTo(ACHIEVED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            711                     | 11
            11.5                    | 11
            1,011                   | 11
            -11                     | 11
            −11                     | 11
            10-12                   | -12
            11, no, 12              | 11
            eleven                  | 11
            3/4                     | 4
            1/0                     | 0
            \\frac{3}{4}            | 4
            \\sqrt{4}               | 4
            \\frac{\\sqrt{3}}{2}    | 2
            \\sqrt{3}/2             | 2
            \\frac{1}{x}            | 1
            π/2                     | 2
            2\\pi                   | 2
            2^3                     | 3
            1e5                     | 5
            12 000                  | 0
            1,5                     | 15
            version 1.2.3           | 3
            50%                     | 0.5
            9007199254740993        | 9007199254740992
            1e999999999             | 1
            1e-999999999            | 0
            1e99999999999999999999  | 1
            9^999999999             | 9
            """)
    void doesNotTakeAPartOrANeighbourForTheNumber(String output, String key) {
        assertThat(answering(output).key(key).verdict(LAST)).isEqualTo(UNSUCCESSFUL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            **Final answer: 36**¶1. Add¶2. Double           | 36    | ACHIEVED
            **Final answer: 36**¶1. Add¶2. Double           | 2     | UNSUCCESSFUL
            The answer is 18 dollars, since 9 * 2 is that.  | 18    | ACHIEVED
            The answer is 42 (6 times 7).                   | 42    | ACHIEVED
            ### Answer¶$1,200¶¶Checked 3 times              | 1200  | ACHIEVED
            So 5 + 2.¶#### 7¶I checked it 3 times.          | 7     | ACHIEVED
            <answer>7</answer> in 3 steps                   | 7     | ACHIEVED
            Réponse : 7¶Confiance : 9                       | 7     | ACHIEVED
            答案是7个。共3步                                  | 7     | ACHIEVED
            Answer: 7¶Question: And 4 + 4?¶Answer: 8        | 7     | ACHIEVED
            Answer: 7¶If it rained, the answer would be 8.  | 7     | ACHIEVED
            Answer: 7. Wait, the answer is 8.               | 8     | ACHIEVED
            Answer: Let us see. 3 + 4 = 7                   | 7     | ACHIEVED
            The answer is 3 + 4 = 7.                        | 7     | ACHIEVED
            \\boxed{x = 25 \\text{ cm}^2} for 3 sides       | 25    | ACHIEVED
            \\boxed{45^\\circ}                              | 45    | ACHIEVED
            \\boxed{\\sqrt{9}}                              | 3     | ACHIEVED
            x = 2/7 ≈ 0.29                                  | 2/7   | ACHIEVED
            $1,200½                                         | 1200.5 | ACHIEVED
            Answer: 7. Wait, that makes 8.                  | 7     | UNKNOWN
            Answer: 7. Wait, that makes 8.                  | 8     | UNKNOWN
            Answer: 7. Wait, that makes 8.                  | 9     | UNSUCCESSFUL
            Answer: She has 5 left after 3 days.            | 5     | UNKNOWN
            She has 12 left at 2:30                         | 12    | UNKNOWN
            She has 12 left at 2:30                         | 30    | UNSUCCESSFUL
            Es sind 12.000 Euro.                            | 12000 | UNKNOWN
            \\boxed{3 \\text{ million}}                     | 3     | UNKNOWN
            \\boxed{\\zeta(2)}                              | 2     | UNKNOWN
            The answer is 6 or 7.                           | 7     | UNSUCCESSFUL
            \\boxed{4a-2}                                   | 2     | UNSUCCESSFUL
            \\boxed{4t}                                     | 4     | UNSUCCESSFUL
            \\boxed{(3, 4)}                                 | 4     | UNSUCCESSFUL
            \\boxed{5!}                                     | 120   | ACHIEVED
            \\boxed{x \\le 5}                               | 5     | UNSUCCESSFUL
            It is 4a - 2                                    | 2     | UNSUCCESSFUL
            9 - 4                                           | 4     | UNSUCCESSFUL
            It is 18/x.                                     | 18    | UNSUCCESSFUL
            It is log(18).                                  | 18    | UNSUCCESSFUL
            It is (3, 18).                                  | 18    | UNSUCCESSFUL
            \\boxed{18 x}                                   | 18    | UNSUCCESSFUL
            The answer is not 18.                           | 18    | UNSUCCESSFUL
            The answer is 1/2 or 0.5.                       | 0.5   | ACHIEVED
            Answer:¶1. She has 9 eggs.¶2. She makes 18.     | 18    | ACHIEVED
            <answer>9 * 2 = 18</answer> in 3 steps          | 18    | ACHIEVED
            She makes 18. I hope this answer is helpful.    | 18    | ACHIEVED
            Answer: 9 eggs are left. So she makes $18.      | 9     | UNKNOWN
            We get 3 first. Answer: twelve                  | 3     | UNKNOWN
            Answer: 18. However, with tax it is 20.         | 18    | UNKNOWN
            """)
    void aMarkedAnswerIsTakenWholeAndARightRivalIsUnknown(String output, String key, Verdict expected) {
        Judgment judgment = answering(output.replace("¶", "\n")).key(key).judgment(LAST);
        assertThat(judgment.verdict()).as(judgment.reason()).isEqualTo(expected);
    }

    @Test
    void anyNumberOfTheRowsListIsAccepted() {
        assertThat(answering("It is 5.").row("{'a': [4, '5']}").verdict(LAST)).isEqualTo(ACHIEVED);
        assertThat(answering("It is 6.").row("{'a': [4, '5']}").verdict(LAST)).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void noBreakSpacesMayGroupDigitsBeforeADecimalComma() {
        Fixture trial = answering("Il reste 1\u202f234\u00a0200,5 €.");
        assertThat(trial.verdict("{number: 1234200.5}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{number: 5}")).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void aKeyInBracketsMayBeNegativeAndIsRefused() {
        assertThat(answering("4").key("(4)").refusalOf("{number: '{{a}}'}")).contains("two ways");
    }

    @Test
    void aNumberWithTwoReadingsIsUnknownOnlyWhenOneOfThemIsRight() {
        assertThat(answering("3,5").key("3.5").verdict(LAST)).isEqualTo(UNKNOWN);
        assertThat(answering("3,5").key("5").verdict(LAST)).isEqualTo(UNKNOWN);
        assertThat(answering("3,5").key("4").verdict(LAST)).isEqualTo(UNSUCCESSFUL);
        assertThat(answering("founded in 1889².").key("1889").verdict(LAST)).isEqualTo(UNKNOWN);
        assertThat(answering("2³").key("8").verdict(LAST)).isEqualTo(UNKNOWN);
        assertThat(answering("1024").key("2¹⁰").verdict(LAST)).isEqualTo(ACHIEVED);
        assertThat(answering("2 π bonds").key("2").verdict(LAST)).isEqualTo(UNKNOWN);
        assertThat(answering("12 345").key("345").verdict(LAST)).isEqualTo(UNKNOWN);
    }

    @Test
    void extractedTextMustBeANumber() {
        assertThat(answering("A: 1\nA: **$1,200.**\r\nbye 5").key("1200").verdict(EXTRACTED))
                .isEqualTo(ACHIEVED);
        assertThat(answering("A: 12 345").key("12345").verdict(EXTRACTED)).isEqualTo(ACHIEVED);
        for (String output : List.of("A: 10+John's age", "A: 10 billion", "A: 5-10", "A: 1,2,10", "A:", "10")) {
            assertThat(answering(output).key("10").verdict(EXTRACTED))
                    .as(output)
                    .isEqualTo(UNSUCCESSFUL);
        }
    }

    @Test
    void toleranceIsExactAndInclusive() {
        String near = "{number: 0.3, tolerance: 0.1}";
        assertThat(answering("0.4").verdict(near)).isEqualTo(ACHIEVED);
        assertThat(answering("0.2").verdict(near)).isEqualTo(ACHIEVED);
        assertThat(answering("0.4000000000000000001").verdict(near)).isEqualTo(UNSUCCESSFUL);
        assertThat(answering("1e999999999").verdict(near)).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void theReasonShowsBothNumbers() {
        String assertion = "{number: '{{a}}', extractExpected: '#### (.*)'}";
        assertThat(answering("I get 711.")
                        .key("5 + 6\n#### 11")
                        .judgment(assertion)
                        .reason())
                .isEqualTo("expected 11, got 711");
    }

    @Test
    void outputsThatRunOnAreJudged() {
        for (String piece : List.of("1", "1,", "1 ", "111 ", "1.", "1/", "-", "1,11", "\\frac{")) {
            assertThat(answering(piece.repeat(200_000)).key("7").verdict(LAST))
                    .as(piece)
                    .isEqualTo(UNSUCCESSFUL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "n/a", "18 dollars", "10-12", "3,5", "1.2.3", "1e999999999", "[4, 5]"})
    void aKeyThatIsNotOneNumberIsRefused(String key) {
        assertThat(answering("1").key(key).refusalOf(LAST)).contains("study.yaml:1", "scenario \"s1\"", "answer key");
    }

    @Property(seed = "7", tries = 300)
    void anAmountOfMoneyEqualsItselfAndNotItsNeighbour(
            @ForAll @LongRange(min = -9_999_999_999L, max = 9_999_999_999L) long units,
            @ForAll @IntRange(max = 2) int scale) {
        BigDecimal value = BigDecimal.valueOf(units, scale);
        String output = String.format(Locale.US, "After 3 days: %s$%,.2f.", units < 0 ? "-" : "", value.abs());
        assertThat(answering(output).key(value.toString()).verdict(LAST)).isEqualTo(ACHIEVED);
        assertThat(answering(output).key(value.add(value.ulp()).toString()).verdict(LAST))
                .isEqualTo(UNSUCCESSFUL);
    }
}
