package dev.study.report.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberTextTest {
    @ParameterizedTest
    @CsvSource({
        "0,0%",
        "1,100%",
        "0.5625,56.3%",
        "0.9996,99.96%",
        "0.0004,0.04%",
        "0.999999,99.9999%",
        "0.000001,0.0001%"
    })
    void onlyNoneIsZeroAndOnlyAllIsAHundred(double share, String shown) {
        assertThat(NumberText.percent(share)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"1,1", "0.0499,0.049", "0.0504,0.05", "0.00315,0.0032", "0,<0.001"})
    void aPValueStaysOnItsSideOfTheLevel(double p, String shown) {
        assertThat(NumberText.p(p)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0|$0", "0.0000123|$0.000012", "0.5|$0.50", "1234.567|$1,234.57"})
    void aSmallCostIsNotShownAsFree(BigDecimal usd, String shown) {
        assertThat(NumberText.dollars(usd)).isEqualTo(shown);
    }
}
