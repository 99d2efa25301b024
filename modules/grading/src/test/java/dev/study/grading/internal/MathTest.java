package dev.study.grading.internal;

import static dev.study.grading.internal.Fixture.answering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MathTest {
    private static void check(String output, String key, Verdict expected) {
        Judgment judgment = answering(output).key(key).judgment("{math: '{{a}}'}");
        assertThat(judgment.verdict()).as(judgment.reason()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            0.5 @ \\dfrac12 @ ACHIEVED
            12 \\frac{3}{5} @ 63/5 @ ACHIEVED
            10000 @ 10{,}000 @ ACHIEVED
            \\frac{1}{\\sqrt2} @ \\frac{\\sqrt{2}}{2} @ ACHIEVED
            \\sqrt[3]{-8} @ -2 @ ACHIEVED
            π · 7 @ 7\\pi @ ACHIEVED
            (x+1)^2 @ x^2+2x+1 @ ACHIEVED
            (1+i)^2 @ 2i @ ACHIEVED
            \\left(3, \\frac{\\pi}{2}\\right) @ (3,\\pi/2) @ ACHIEVED
            0 \\le x < 1 @ [0,1) @ ACHIEVED
            (2,\\infty) \\cup (-\\infty,0) @ (-\\infty,0)\\cup(2,\\infty) @ ACHIEVED
            \\{2, 1\\} @ 1,2 @ ACHIEVED
            1 \\pm \\sqrt2 @ 1-\\sqrt2, 1+\\sqrt2 @ ACHIEVED
            x = 1 \\text{ or } x = 2 @ 2, 1 @ ACHIEVED
            \\begin{bmatrix}1&0.5\\\\0&1\\end{bmatrix} @ \\begin{pmatrix} 1 & 1/2 \\\\ 0 & 1 \\end{pmatrix} @ ACHIEVED
            y = 2x + 1 @ 4x - 2y + 2 = 0 @ ACHIEVED
            48 @ 48^\\circ @ ACHIEVED
            100 @ 100\\text{ square units} @ ACHIEVED
            \\log_2 8 @ 3 @ ACHIEVED
            \\sin^2 x + \\cos^2 x @ 1 @ ACHIEVED
            evelyn @ \\text{Evelyn} @ ACHIEVED
            4:30 \\text{ p.m.} @ \\text{4:30 p.m.} @ ACHIEVED
            4a-2 @ 2 @ UNSUCCESSFUL
            2a @ 2b @ UNSUCCESSFUL
            -2^2 @ 4 @ UNSUCCESSFUL
            3.14 @ \\pi @ UNSUCCESSFUL
            2^{100}+1 @ 2^{100} @ UNSUCCESSFUL
            (1,2) @ (2,1) @ UNSUCCESSFUL
            [0,1] @ [0,1) @ UNSUCCESSFUL
            1,2,3 @ 1,2 @ UNSUCCESSFUL
            x > 5 @ x \\ge 5 @ UNSUCCESSFUL
            0.333333 @ 1/3 @ UNKNOWN
            0.25 @ 25\\% @ UNKNOWN
            5 \\text{ m} @ 5 \\text{ cm} @ UNKNOWN
            90^\\circ @ \\pi/2 @ UNKNOWN
            |x| @ x @ UNKNOWN
            \\zeta(2) @ \\pi^2/6 @ UNKNOWN
            9^{9^{9^9}} @ 1 @ UNKNOWN
            1/0 @ 1 @ UNKNOWN
            """)
    void comparesByValue(String answer, String key, Verdict expected) {
        check("After 3 steps, $\\boxed{" + answer + "}$ it is.", key, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            7\\pi                                     @ 7\\pi
            So the area is $7\\pi$.                   @ 7\\pi
            The final answer is $7\\pi$. I hope so.   @ 7\\pi
            The answer is \\(7\\pi\\) in all.         @ It is $\\boxed{7 \\pi}$.
            So $f(x) = 1 + x^2$.                      @ x^2+1
            It is 5.                                  @ 5
            So there are 12 apples.                   @ 12
            They are $\\boxed{1}$ and $\\boxed{2}$.   @ 2, 1
            """)
    void findsTheFormula(String output, String key) {
        check(output, key, Verdict.ACHIEVED);
    }
}
