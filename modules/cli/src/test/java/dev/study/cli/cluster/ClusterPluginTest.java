package dev.study.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterPluginTest extends ClusterCase {
    private static final Path EXAMPLE = Path.of("../../examples/plugin");

    @Test
    void workersLoadAPluginFromTheClosureAndGiveTheGradingOfOneMachine(@TempDir Path classes) throws IOException {
        String source = EXAMPLE.resolve("src/main/java/example/MaxWords.java").toString();
        tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes.toString(), source);
        Path jar = Files.createDirectory(project.folder.resolve("target")).resolve("max-words.jar");
        String resources = EXAMPLE.resolve("src/main/resources").toString();
        tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".", "-C", resources, ".");
        Files.copy(EXAMPLE.resolve("max-words.yaml"), project.folder.resolve("study.yaml"));
        Files.copy(EXAMPLE.resolve("answers.csv"), project.folder.resolve("answers.csv"));
        worker(2);

        assertThat(project.run(on("--out", "out")).exits(0).err()).doesNotContain("this machine alone");
        project.study("grade", "out").exits(0);

        try (Result result = project.open("out")) {
            assertThat(Grading.list(result)).hasSize(1);
            List<String> verdicts = new ArrayList<>();
            Grading.last(result, "grading")
                    .forEach(each -> verdicts.add(each.verdict().toString()));
            assertThat(verdicts).hasSize(8).filteredOn("achieved"::equals).hasSize(5);
        }
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
