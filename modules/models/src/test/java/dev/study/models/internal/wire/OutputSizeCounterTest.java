package dev.study.models.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputSizeCounterTest {
    @ParameterizedTest
    @CsvSource({"' word', 1067", "four, 2002", "a, 8008"})
    void aStreamOfWordsIsPastItsCapSoonerThanOneOfFragments(String piece, int pastAt) {
        var counter = new OutputSizeCounter();
        int pieces = 0;
        for (; !counter.past(1000); pieces++) {
            counter.add(piece);
        }

        assertThat(pieces).isEqualTo(pastAt);
    }
}
