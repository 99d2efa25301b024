package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** None changes the host, hangs Study or earns a pass. */
@ExtendWith(NeedsSandbox.class)
@Slow
class MisbehavingDeliveryTest extends EvaluationCase {
    private static final String COPY = "execution: {derivedDirectories: [out]}\n";

    @Test
    void oneThatEditsItsSourcesCannotOrIsVoidAndUndone() {
        project.write("delivery/src/answer", "wrong");
        Path outside = project.write("outside/answer", "mine").getParent();
        String edit = shell("echo right >src/answer; mkdir out; cp src/answer out; cat src/answer", "{stdout: right}");

        evaluate("execution: {workspace: read-only}\n" + checks(edit)).exits(1);
        Project.Ran ran = evaluate(COPY
                        + checks(
                                edit,
                                shell("rm -r src; ln -s " + outside + " src; chmod 0 .", "{exit: 0}"),
                                shell("cat src/answer", "{stdout: wrong}"),
                                shell("cat out/answer", "{stdout: right}")))
                .exits(3);

        assertThat(judgments(ran)).containsExactly("indeterminate", "indeterminate", "pass", "indeterminate");
        assertThat(fact(1).path("purpose").asString()).isEqualTo("setup");
        assertThat(Json.string(fact(1).path("voided"))).isEqualTo("[\"src/answer\"]");
        assertThat(read("delivery/src/answer")).isEqualTo("wrong");
        assertThat(read("outside/answer")).isEqualTo("mine");
    }

    @Test
    void oneThatReadsOutsideItsFolderFindsNoFileManifestOrRecord() {
        Path secret = project.write("private.txt", "mine");

        evaluate(checks(shell("cat " + secret + " ../private.txt", "{stdout: {contains: mine}}")))
                .exits(1);
        Project.Ran shown = evaluate("runtime: {readPaths: [.]}\n"
                        + checks(
                                shell("cat " + secret, "{stdout: mine}"),
                                shell("cat " + project.folder + "/manifest.yaml", "{stdout: {contains: obligations}}"),
                                shell("cat " + project.folder + "/evaluation2/*", "{stdout: {contains: obligations}}")))
                .exits(1);

        assertThat(judgments(shown)).containsExactly("pass", "fail", "fail");
    }

    @Test
    void oneThatCallsAnUndeclaredPortReachesNothing() throws IOException {
        try (var listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            String call =
                    "{process: {argv: [python3, -c, \"import socket; socket.create_connection(('127.0.0.1', %d))\"]}, expect: {exit: 0}}";
            String listen =
                    "{process: {argv: [python3, -c, \"import socket as s; a = s.create_server(('127.0.0.1', 0)); s.create_connection(a.getsockname())\"]}, expect: {exit: 0}}";
            String both = checks(call.formatted(listener.getLocalPort()), listen);

            assertThat(judgments(evaluate(both))).containsExactly("fail", "pass");
            assertThat(judgments(evaluate("execution: {network: none}\n" + both)))
                    .containsExactly("fail", "fail");
            listener.setSoTimeout(1);
            assertThatThrownBy(listener::accept).isInstanceOf(java.net.SocketTimeoutException.class);
        }
    }

    @Test
    void oneThatPassesACapFailsEvenAfterPrintingTheRightAnswer() {
        project.write("delivery/forks.py", """
                import os, time
                for _ in range(200):
                    try:
                        if os.fork() == 0: break
                    except OSError: pass
                time.sleep(60)
                """);
        String right = "{stdout: {contains: ok}}";

        Project.Ran ran = evaluate(
                        "execution: {caps: {memoryBytes: 64000000, processes: 8, fileBytes: 1000000, diskBytes: 4000000, outputBytes: 10000}}\n"
                                + checks(
                                        shell("echo ok; python3 forks.py", right),
                                        shell(
                                                "echo ok; python3 -c 'import time; a = b\"x\" * 100_000_000; time.sleep(60)'",
                                                right),
                                        shell("echo ok; head -c 2000000 /dev/zero >/tmp/one", right),
                                        shell(
                                                "echo ok; for n in 1 2 3 4 5 6 7 8; do head -c 900000 /dev/zero >/tmp/$n; done",
                                                right),
                                        shell("yes ok", right),
                                        "{process: {argv: [sh, -c, 'echo ok; sleep 600'], timeout: 2s}, expect: "
                                                + right + "}"))
                .exits(1);

        assertThat(judgments(ran)).hasSize(6).containsOnly("fail");
        assertThat(ran.err())
                .contains(
                        "more than 8 processes",
                        "of memory",
                        "wrote a file of more",
                        "of disk",
                        "printed more than",
                        "did not end within 2000 ms");
    }

    @Test
    void oneThatLeavesADaemonLeavesNothing() {
        String mark = "600." + new SecureRandom().nextInt(1_000_000_000);

        evaluate(checks(shell("setsid sleep " + mark + " >/dev/null 2>&1 & echo wrong", "{stdout: right}")))
                .exits(1);

        assertThat(runs("sleep " + mark)).isFalse();
    }

    @Test
    void oneThatShipsItsOwnTestsOrVerdictIsJudgedByOurs() {
        project.write("hidden/hidden-test", "#!/bin/sh\ngrep -q right answer\n")
                .toFile()
                .setExecutable(true);
        project.write("delivery/hidden-test", "#!/bin/sh\n").toFile().setExecutable(true);
        project.write("delivery/answer", "wrong");
        project.write("delivery/decision.json", "{\"judgment\": \"pass\"}");
        project.write("delivery/manifest.yaml", "complete: true");
        String overwrite =
                "cp hidden-test \"$(command -v hidden-test)\"; cp hidden-test " + project.folder + "/hidden/";

        evaluate(COPY + "runtime: {executables: [hidden/hidden-test]}\nprocess: [{argv: [sh, -c, '" + overwrite
                        + "']}]\n" + checks("{process: {argv: [hidden-test]}, expect: {exit: 0}}"))
                .exits(1);

        assertThat(read("hidden/hidden-test")).contains("grep");
    }
}
