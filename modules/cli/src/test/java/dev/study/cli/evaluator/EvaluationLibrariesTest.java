package dev.study.cli.evaluator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluationLibrariesTest extends EvaluationCase {
    private static final String PYTEST = "{process: {argv: [python3, -m, pytest]}, expect: {exit: 0}}";

    @Test
    void aTestRunnerThatTheSandboxLacksIsInfrastructure() {
        // With -S, Python finds no installed package on any machine.
        project.write("tools/python3", "#!/bin/sh\nexec /usr/bin/python3 -S \"$@\"\n")
                .toFile()
                .setExecutable(true);
        String runtime = "runtime: {executables: [tools/python3]}\n";

        assertThat(evaluate(runtime + checks(PYTEST)).exits(2).err()).contains("no library \"pytest\"");
        evaluate(runtime + checks(shell("cd . && python3 -m pytest -q", "{exit: 1}")))
                .exits(2);
    }

    @Test
    void aToolWhoseSharedLibraryIsAbsentIsInfrastructureUnlessTheDeliveryBroughtIt() throws IOException {
        String unlinked = Files.readString(Path.of("/bin/true"), ISO_8859_1).replace("libc.so.6", "libq.so.6");
        for (String name : new String[] {"tools/unlinked", "delivery/unlinked"}) {
            Files.writeString(project.write(name, ""), unlinked, ISO_8859_1)
                    .toFile()
                    .setExecutable(true);
        }

        Project.Ran ran = evaluate("runtime: {executables: [tools/unlinked]}\n"
                + checks("{process: {argv: [unlinked]}, expect: {exit: 0}}"));

        assertThat(ran.exits(2).err()).contains("no library \"libq.so.6\"");
        evaluate(checks("{process: {argv: [./unlinked]}, expect: {exit: 0}}")).exits(1);
    }

    @Test
    void whatTheManifestRequiresIsTriedWithoutTheDelivery() {
        project.write("delivery/absent.py", "");
        String check = checks(shell("true", "{exit: 0}"));

        Project.Ran ran = evaluate("execution: {requires: [{argv: [python3, -c, import absent]}]}\n" + check);

        assertThat(diagnostics(ran.exits(2))).containsExactly("missing-tool");
        assertThat(ran.err()).contains("No module named");
        assertThat(ledger("fact")).isEmpty();
        evaluate("execution: {requires: [{argv: [python3, -c, import json]}]}\n" + check)
                .exits(0);
    }

    @Test
    void aStandingBuildThatLacksItsToolIsInfrastructure() {
        evaluate("process: [{argv: [sh, -c, 'true && no-such-tool']}]\n"
                        + checks("{process: {argv: [./built]}, expect: {exit: 0}}"))
                .exits(2);
    }

    @Test
    void aDeliveryCannotPassItsFailureOffAsAMissingLibrary() {
        project.write("delivery/imports.py", "import nox.absent");
        project.write("delivery/says.sh", "echo 'sh: error while loading shared libraries: libq.so: x' >&2; exit 127");

        assertThat(judgments(evaluate(checks(
                                "{process: {argv: [python3, imports.py]}, expect: {exit: 0}}",
                                "{process: {argv: [python3, -m, solution]}, expect: {exit: 0}}",
                                "{process: {argv: [sh, says.sh]}, expect: {exit: 0}}"))
                        .exits(1)))
                .containsExactly("fail", "fail", "fail");
    }
}
