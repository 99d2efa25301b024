package dev.study.cli.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.Slow;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class LongStreamTest {
    @Test
    void framingPassesTheDefaultLimitOnBytesAndNeverADeclaredOne(@TempDir Path folder) {
        String framing = (":" + " ".repeat(1021) + "\n\n").repeat(33 << 10);
        var project = new Project(folder);
        try (var server = new ModelServer(
                request -> Answer.ok(framing + ModelServer.quiz(request).body()))) {
            project.quiz(1, server.arm());
            assertThat(project.run("--out", "live").counts("a")).containsExactly(1, 0, 0);
            assertThat(project.stored("live").length()).isLessThan(2 << 20);
            assertThat(project.run("--replay", "live").counts("a")).containsExactly(1, 0, 0);

            project.quiz(1, server.arm() + "bounds: {request: {bytes: 33000000}}");
            assertThat(project.run().faults()).isEqualTo(Map.of("capacity", 1));
            assertThat(project.run("--replay", "live").faults()).isEqualTo(Map.of("capacity", 1));
        }
    }
}
