package dev.study.process.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MissingToolDetectorTest {
    @Test
    void theProgramsOfACommandLeaveOutItsArguments() {
        assertThat(MissingToolDetector.programsOf(List.of("python3", "-c", "ruby")))
                .containsExactly("python3");
        assertThat(MissingToolDetector.programsOf(List.of("/usr/bin/env", "A=b", "ruby", "it.rb")))
                .containsExactly("/usr/bin/env", "ruby");
        assertThat(MissingToolDetector.programsOf(List.of(
                        "bash", "-ec", "cd app && FLAGS='-tags a' timeout 5s go test 2>&1 | tee log; exec ./run now")))
                .containsExactly("bash", "cd", "timeout", "go", "tee", "./run");
    }
}
