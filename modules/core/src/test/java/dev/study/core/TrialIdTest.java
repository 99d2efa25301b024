package dev.study.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TrialIdTest {
    @Test
    void onlyTheWrittenFormIsAnId() {
        assertThat(TrialId.parse("r10-s99999999-a3")).isEqualTo(new TrialId(10, 99_999_999, 3));
        for (String text :
                ",r,r-s-a,r1-s1,r1-a1,r1-s1-a,r1-a1-s1,x1-s1-a1,r0-s1-a1,r1-s01-a1,r1-s+1-a1,r1-s1-a1 ,r1-s1-a1-a1,r1-s100000000-a1,r1-s\u0661-a1"
                        .split(",", -1)) {
            assertThatThrownBy(() -> TrialId.parse(text), text).hasMessageContaining("is not a trial id");
        }
    }
}
