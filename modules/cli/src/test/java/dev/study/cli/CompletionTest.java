package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    private static final String PRESS_TAB = """
            source "$1"
            shift
            COMP_LINE="$*" COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _complete_study
            echo "${COMPREPLY[@]}"
            """;

    @ParameterizedTest
    @CsvSource({
        "study fre, freeze",
        "study run --repl, --replay",
        "study report --format mark, markdown",
        "study list --format js, json",
        "study export --format at, atif",
        "study import ins, inspect"
    })
    void bashCompletesVerbsOptionsAndTheirValues(String typed, String completed, @TempDir Path folder)
            throws IOException {
        var project = new Project(folder);
        Path script = project.write(
                "completion.bash", project.study("completion").exits(0).out());
        List<String> argv = new ArrayList<>(List.of("bash", "-c", PRESS_TAB, "bash", script.toString()));
        argv.addAll(List.of(typed.split(" ")));

        Process bash = new ProcessBuilder(argv).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(completed);
    }
}
