package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.Slow;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class JvmStartupWarmupTest {
    /** The launcher goes on without it, so a broken one would show only as slow starts. */
    @Test
    void itRunsToItsEnd(@TempDir Path folder) throws Exception {
        ProcessBuilder launch = new Project(folder).process().redirectErrorStream(true);
        launch.command()
                .replaceAll(word -> word.equals(Main.class.getName()) ? JvmStartupWarmup.class.getName() : word);
        Process rehearsal = launch.start();
        String said = new String(rehearsal.getInputStream().readAllBytes(), UTF_8);

        assertThat(rehearsal.waitFor()).as(said).isZero();
        assertThat(folder.resolve("result/local/report.html")).exists();
    }
}
