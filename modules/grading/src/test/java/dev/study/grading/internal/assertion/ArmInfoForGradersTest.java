package dev.study.grading.internal.assertion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArmInfoForGradersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            **/src/**/*.py | a/src/x.py   | true
            **/src/**/*.py | src/b/c/x.py | true
            **/src/**/*.py | a/lib/x.py   | false
            ./*.txt        | a.txt        | true
            *.txt          | s/a.txt      | false
            out            | out/a/b      | true
            out/           | out/a        | true
            out            | outer/a      | false
            {a,b}          | b/c          | true
            {**/a,b}       | c/a          | true
            ./changes      | changes      | true
            """)
    void knowsWhatAGlobKeeps(String glob, String path, boolean kept) {
        ArmInfoForGraders arm = ArmInfoForGraders.of(Json.of(Map.of("keep", List.of(glob))));

        assertThat(arm.keeps(Path.of(path))).isEqualTo(kept);
    }
}
