package dev.study.cli.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustodyTest {
    private Project project;
    private Path out;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
        out = folder.resolve("out");
        project.quiz(2, "arms: {a: {command: [sh, -c, \"yes A0 | head -n 30000\"]}}");
        project.run("--out", "out").exits(0);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.walk(out)) {
            return paths.filter(Files::isRegularFile)
                    .filter(file -> !file.startsWith(out.resolve("local")))
                    .toList();
        }
    }

    /** Seals again, as a forger would. */
    private void reseal() throws IOException {
        ResultSeal.write(new ResultFolder(out));
        DurableFiles.delete(out.resolve("gradings"));
    }

    @Test
    void aChangedOrMissingFileIsRefusedByName() throws IOException {
        assertThat(files()).anyMatch(file -> file.startsWith(out.resolve("blobs")));
        for (Path file : files()) {
            byte[] original = Files.readAllBytes(file);
            byte[] changed = original.clone();
            changed[changed.length / 2] ^= 1;

            Files.write(file, changed);
            assertThat(project.study("verify", "out").exits(1).err())
                    .contains("study:CUSTODY", file.getFileName().toString());
            Files.delete(file);
            assertThat(project.study("verify", "out").exits(1).err())
                    .contains("study:CUSTODY", file.getFileName().toString());
            Files.write(file, original);
        }
        project.study("verify", "out").exits(0);
    }

    @Test
    void aLinkIsRefusedAndADesktopsFilesAreIgnored() throws IOException {
        project.write("out/.DS_Store", "x");
        project.write("out/journal/Thumbs.db", "x");
        project.write("out/local/notes.txt", "x");
        project.study("report", "out").exits(0);

        Files.move(out.resolve("manifest.json"), project.folder.resolve("moved.json"));
        Files.createSymbolicLink(out.resolve("manifest.json"), project.folder.resolve("moved.json"));
        assertThat(project.study("report", "out").exits(1).err()).contains("manifest.json is a link");
    }

    @Test
    void theExpectedSealCatchesAForgery() throws IOException {
        String seal =
                project.study("verify", "out").exits(0).json().path("seal").asString();
        Files.writeString(out.resolve("manifest.json"), "\n", StandardOpenOption.APPEND);
        reseal();

        project.study("verify", "out").exits(0);
        assertThat(project.study("verify", "out", "--expected", seal).exits(1).err())
                .contains("not the expected");
    }

    @Test
    void aLaterFormatIsRefusedByName() throws IOException {
        Path manifest = out.resolve("manifest.json");
        Files.writeString(manifest, Files.readString(manifest).replace("\"format\": 2", "\"format\": 3"));
        reseal();

        assertThat(project.study("verify", "out").exits(1).err()).contains("manifest.json has format 3");
    }

    @Test
    void aSealOverTooFewAttemptsIsRefused() throws IOException {
        Path journal = out.resolve("journal/000001.jsonl");
        List<String> rows = Files.readAllLines(journal);
        Files.write(journal, rows.subList(0, rows.size() - 1));
        reseal();

        assertThat(project.study("verify", "out").exits(1).err()).contains("lacks the attempts");
    }
}
