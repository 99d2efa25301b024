package dev.study.evaluator.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementsDocumentTest {
    @Test
    void aQuoteMayDifferInWrappingAndInHowAccentsAreSavedButNotInWords() {
        var spec = new RequirementsDocument("spec", "original", false, "The cafe\u0301 opens\r\n  at\u00a0nine.");

        assertThat(spec.holds(" caf\u00e9\topens at nine ")).isTrue();
        assertThat(spec.holds("cafe opens")).isFalse();
        assertThat(spec.holds("opens nine")).isFalse();
        assertThat(spec.holds(" \n")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"original, false, true", "inferred, true, false", "commitment, false, false", "commitment, true, true"})
    void aGuessNeverBindsAndACommitmentOnlyIfIncluded(String authority, boolean included, boolean binding) {
        assertThat(new RequirementsDocument("spec", authority, included, "It adds.").binding())
                .isEqualTo(binding);
    }
}
