package dev.study.process.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.spi.FileLeftOutOfCapture;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileTreeSnapshotTest {
    private static final String KEY = "-----BEGIN " + "PRIVATE KEY-----\nmade-up\n";

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private FileTreeSnapshot capture(String name) throws IOException {
        return new FileTreeSnapshot(name, folder.resolve(name), Set.of());
    }

    @Test
    void theDigestFollowsNamesAndBytesAndNotThePlace() throws IOException {
        write("one/a/b.py", "x");
        write("two/a/b.py", "x");
        write("three/a/c.py", "x");

        assertThat(capture("one").covers("one/a/b.py", Sha256.of("x".getBytes(UTF_8))))
                .isTrue();
        assertThat(capture("one").digest())
                .isEqualTo(capture("two").digest())
                .isNotEqualTo(capture("three").digest());
    }

    @Test
    void credentialsAndLinksThatLeaveAreSkippedAndListed() throws IOException {
        write("lib/.env.local", "A=b");
        write("lib/deep/.npmrc", "token");
        write("lib/deploy", KEY);
        write("lib/account.json", Json.string(Map.of("private_key", KEY)));
        write("lib/cacert.pem", "-----BEGIN CERTIFICATE-----\n");
        write("lib/parser.py", "HEADER = '''\n" + KEY + "'''");
        write("lib/.env/site.py", "a virtual environment");
        Files.createSymbolicLink(folder.resolve("lib/out"), write("outside", "x"));
        Files.createSymbolicLink(folder.resolve("lib/loop"), Path.of("."));

        FileTreeSnapshot lib = capture("lib");

        assertThat(lib.files())
                .extracting(file -> folder.toRealPath().relativize(file.path()).toString())
                .containsOnly("lib/cacert.pem", "lib/parser.py", "lib/.env/site.py");
        assertThat(lib.skipped())
                .extracting(FileLeftOutOfCapture::path)
                .containsExactlyInAnyOrder(
                        "lib/.env.local", "lib/deep/.npmrc", "lib/deploy", "lib/account.json", "lib/out");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void twoNamesThatReadAlikeAreRefusedSinceOneFileWouldGoUnhashed() throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "mkdir lib; touch $(printf 'lib/caf\\351 lib/caf\\352')")
                .directory(folder.toFile())
                .start()
                .waitFor();

        assertThatThrownBy(() -> capture("lib")).hasMessageContaining("not UTF-8");
    }

    @Test
    void whatToolsLeaveBehindIsNoChange() throws IOException {
        write("lib/a.py", "x");
        FileTreeSnapshot lib = capture("lib");

        for (String name : List.of(
                "__pycache__/a.pyc",
                ".git/index",
                "study-results/1/x",
                "runs/1/inputs/declaration.json",
                "runs/1/inputs/scenarios.jsonl")) {
            write("lib/" + name, "x");
        }

        assertThat(lib.changed()).isEmpty();
        assertThat(capture("lib").digest()).isEqualTo(lib.digest());
        write("lib/runs/new.py", "x");
        assertThat(lib.changed()).contains("lib/runs/new.py");
    }

    @Test
    void anEditIsNamedThoughItsSizeAndTimeAreTheSame() throws IOException {
        Path file = write("lib/a.py", "x");
        FileTime written = Files.getLastModifiedTime(file);
        Object touched = Files.getAttribute(file, "unix:ctime");
        FileTreeSnapshot lib = capture("lib");

        while (Files.getAttribute(file, "unix:ctime").equals(touched)) {
            Files.setLastModifiedTime(Files.writeString(file, "y"), written);
        }

        assertThat(lib.changed()).contains("lib/a.py");
    }

    @Test
    void anEditThatWasUndoneIsNamedButANewHardLinkIsNot() throws IOException {
        Path file = Files.setLastModifiedTime(write("lib/a.py", "x"), FileTime.fromMillis(0));
        FileTreeSnapshot lib = capture("lib");

        Files.createLink(folder.resolve("cached"), file);
        assertThat(lib.changed()).isEmpty();
        Files.writeString(Files.writeString(file, "y"), "x");
        assertThat(lib.changed()).contains("lib/a.py");
    }

    @Test
    void aCopyNeverHoldsOtherBytesUnnoticed() throws IOException {
        write("lib/a.py", "x");
        FileTreeSnapshot lib = capture("lib");
        write("lib/a.py", "y");

        assertThat(lib.copyTo(folder.resolve("copy"))).contains("lib/a.py");
    }

    @Test
    void aFolderPastALimitIsRefusedBeforeAnyOfItIsRead() throws IOException {
        write("deep/" + "d/".repeat(100) + "a", "x");
        try (var sparse = new RandomAccessFile(write("large/a", "").toFile(), "rw")) {
            sparse.setLength(33L << 30);
        }

        assertThatThrownBy(() -> capture("deep")).hasMessageContaining("more than 100 deep");
        assertThatThrownBy(() -> capture("large")).hasMessageContaining("more than 32 GiB");
    }
}
