package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.internal.document.DocumentReader;
import dev.study.process.internal.LaunchSpec;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FilesTest extends SandboxCase {
    @Test
    void passesInputOutputAndStatusThrough() throws IOException {
        SandboxRunResult outcome =
                Sandbox.create().run(shell("cat; echo said >&2; exit 3"), "asked".getBytes(UTF_8), AMPLE);

        assertThat(outcome.finished().text()).contains("asked");
        assertThat(outcome.stderr()).asString(UTF_8).isEqualTo("said\n");
        assertThat(outcome.finished().exit()).isEqualTo(3);
        assertThat(outcome.cap()).isEmpty();
        assertThat(outcome.conditions().network()).isEqualTo("none");
    }

    @Test
    void readsAFolderThatOnlyItsOwnerCanAndCannotEditIt() throws IOException {
        Path source = write("delivery/src/tool", "#!/bin/sh\necho ran\n");
        chmod(source, "rwx------");
        chmod(source.getParent(), "rwx------");
        Path delivery = folder.resolve("delivery");
        Object owner = Files.getOwner(source);

        for (String mode : List.of("rwx------", "rwxr-xr-x")) {
            chmod(delivery, mode);
            String script = "cd " + delivery
                    + "; src/tool; (echo x >>src/tool || touch new || mv src gone || chmod 777 src) && echo edited";
            assertThat(printed(Sandbox.create().read(delivery), shell(script))).isEqualTo("ran");
        }
        assertThat(source).hasContent("#!/bin/sh\necho ran\n");
        assertThat(Files.getOwner(source)).isEqualTo(owner);
    }

    @Test
    void seesNothingOutsideItsFoldersEvenThroughALink() throws IOException {
        Path outside = write("private.txt", "mine");
        Path delivery = write("delivery/own.txt", "own").getParent();
        Files.createSymbolicLink(delivery.resolve("link"), outside);

        String script = "cd " + delivery + "; cat own.txt link ../private.txt; echo theirs >link";
        assertThat(printed(Sandbox.create().read(delivery), shell(script))).isEqualTo("own");
        assertThat(outside).hasContent("mine");
    }

    @Test
    void writesOnlyInItsWritableFoldersAndAFreshTmp() throws IOException {
        Path work = write("work/old.txt", "old\n").getParent();
        Sandbox sandbox = Sandbox.create().write(work, Path.of("/work"));

        String script =
                "echo new >>/work/old.txt; for d in / /dev /dev/shm /tmp $HOME /work; do [ ! -e $d/x ] && touch $d/x && echo $d; done";
        assertThat(printed(sandbox, shell(script)).lines()).containsExactly("/dev/shm", "/tmp", "/tmp/home", "/work");
        assertThat(printed(sandbox, shell(script)).lines()).containsExactly("/dev/shm", "/tmp", "/tmp/home");
        assertThat(work.resolve("old.txt")).hasContent("old\nnew\nnew\n");
    }

    @Test
    void hidesWhatLiesInsideAShownFolder() throws IOException {
        write("root/code.txt", "code");
        Path answers = write("root/answers.csv", "key");
        Path earlier = write("root/results/earlier.txt", "key");
        chmod(earlier, "rw-------");
        Path root = folder.resolve("root");
        Sandbox sandbox = Sandbox.create()
                .read(root, Path.of("/root"))
                .hide(answers)
                .hide(earlier.getParent())
                .hide(Path.of("/usr/share"));

        assertThat(printed(sandbox, shell("cat /root/*.* /root/results/*; ls /usr/share")))
                .isEqualTo("code");
    }

    @Test
    void runsAToolchainUnderTheHomeFolderWhenTheRuntimeNamesIt() throws IOException {
        chmod(write("home/tools/v1/greet", "#!/bin/sh\ncat \"$WORDS\"\n"), "rwxr-xr-x");
        write("home/tools/share/words", "hello");
        write("home/diary", "mine");
        Files.createDirectories(folder.resolve("home/bin"));
        Files.createSymbolicLink(folder.resolve("home/bin/greet"), Path.of("../tools/v1/greet"));
        Path home = folder.resolve("home");
        chmod(home, "rwx------");
        var problems = new Problems();
        Node runtime = DocumentReader.read(
                write(
                        "runtime.yaml",
                        "{executables: [greet, absent], readPaths: [~/tools/share], environment: {WORDS: ~/tools/share/words}}"),
                new DocumentOrigin("runtime.yaml", folder, problems));
        SandboxToolchain toolchain =
                SandboxToolchain.read(runtime, Map.of("HOME", home.toString(), "PATH", home + "/bin"));

        assertThat(problems.isEmpty()).isTrue();
        assertThat(toolchain.missing()).containsExactly("absent");
        assertThat(printed(Sandbox.create().with(toolchain), shell("greet; cat " + home + "/diary")))
                .isEqualTo("hello");
    }

    @Test
    void getsOnlyTheVariablesThatItIsGivenAndNoPrivilege() throws IOException {
        var launch = new LaunchSpec(List.of("env"), Path.of("/tmp"), Map.of("app.mode", "a b", "GIVEN", "it's"));

        assertThat(printed(Sandbox.create(), launch).lines().filter(line -> !line.matches("(PWD|SHLVL|_)=.*")))
                .containsExactlyInAnyOrder(
                        "app.mode=a b",
                        "GIVEN=it's",
                        "HOME=/tmp/home",
                        "TMPDIR=/tmp",
                        "LANG=C.UTF-8",
                        "PATH=" + SandboxToolchain.SYSTEM_PATH);
        assertThat(printed(Sandbox.create(), shell("id -un; grep CapEff /proc/self/status; unshare -U echo nested")))
                .isEqualTo("sandbox\nCapEff:\t0000000000000000");
    }

    @Test
    void tellsAMissingToolAndAFailedStartFromAProgramThatImitatesThem() throws IOException {
        var missing = catchThrowableOfType(
                SandboxException.class,
                () -> run(Sandbox.create(), new LaunchSpec(List.of("no-such-tool"), Path.of("/tmp"), Map.of())));
        var unstarted = catchThrowableOfType(
                SandboxException.class,
                () -> Sandbox.create().start(new LaunchSpec(List.of("true"), Path.of("/nowhere"), Map.of())));
        SandboxRunResult imitation = run(
                Sandbox.create(),
                shell("for f in /proc/[0-9]*/fd/[3-9]; do (echo missing >$f); done; echo 'bwrap: no' >&2; exit 127"));

        assertThat(missing.missingProgram()).isTrue();
        assertThat(unstarted.missingProgram()).isFalse();
        assertThat(unstarted).hasMessageContaining("/nowhere");
        assertThat(imitation.finished().exit()).isEqualTo(127);
    }

    @Test
    void theStandardStreamsCanBeOpenedByName() throws IOException {
        SandboxRunResult outcome = Sandbox.create()
                .run(shell("cat /dev/stdin >/dev/stdout; echo said >/dev/stderr"), new byte[] {'x'}, AMPLE);

        assertThat(outcome.finished().stderr().strip()).isEqualTo("said");
        assertThat(outcome.finished().text()).contains("x");
    }
}
