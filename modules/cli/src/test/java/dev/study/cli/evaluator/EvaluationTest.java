package dev.study.cli.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluationTest extends EvaluationCase {
    @Test
    void findingsNameOnlyWhatFailsARootAndGroupsChangeNothing() {
        Project.Ran ran = evaluate("""
                complete: true
                obligations:
                  - {id: either, kind: any, children: [one, other]}
                  - {id: one, quote: works, check: {file: absent, expect: {exists: true}}}
                  - {id: other, quote: works, check: {files: {}, expect: {content: {contains: README.md}}}}
                  - {id: both, kind: all, children: [wrong, unchecked]}
                  - {id: wrong, quote: works, check: {process: {argv: [cat], stdin: "6"}, expect: {stdout: {number: 5}}}}
                  - {id: unchecked, quote: always}
                  - {id: windows, kind: conditional, applicable: false, reason: Linux only, children: [skipped]}
                  - {id: skipped, quote: works, check: {process: {argv: [no-such-tool]}, expect: {exit: 0}}}
                groups: [{id: g, label: Choice, rootIds: [either]}]
                """).exits(1);

        assertThat(judgments(ran))
                .containsExactly(
                        "pass", "fail", "pass", "fail", "fail", "indeterminate", "not-applicable", "not-applicable");
        assertThat(ran.json().path("findings")).hasSize(1);
        assertThat(Json.string(ran.json().at("/findings/0/obligationIds"))).isEqualTo("[\"wrong\",\"both\"]");
        assertThat(ran.json().at("/groups/0/judgment").asString()).isEqualTo("pass");
        assertThat(Json.string(ran.json().path("ungrouped"))).isEqualTo("[\"both\",\"windows\"]");
        assertThat(Json.string(Json.parse(read(out + "/coverage.json")).path("unresolved")))
                .isEqualTo("[\"unchecked\"]");
        assertThat(fact(3).at("/conditions/network").asString()).isEqualTo("loopback-only");
        assertThat(Sha256.of(
                        read(out + "/" + fact(3).path("contentPath").asString()).getBytes(UTF_8)))
                .isEqualTo(fact(3).path("contentDigest").asString());
    }

    @Test
    void withoutCompleteOrWithoutEvidenceNothingPasses() {
        String passing = checks("{file: README.md, expect: {content: {contains: passes}}}");

        assertThat(diagnostics(evaluate(passing.replace("complete: true", "")).exits(3)))
                .containsExactly("coverage-unknown");
        assertThat(diagnostics(evaluate("complete: true").exits(3))).contains("no-delivery-evidence");
        assertThat(judgments(
                        evaluate(passing + "files: [{path: .}]", "--no-model").exits(0)))
                .containsExactly("indeterminate");
        assertThat(ledger("fact")).hasSize(1);
    }

    @Test
    void aMissingToolIsInfrastructureButAMissingProgramOfTheDeliveryIsAFailure() {
        project.write("delivery/slip.sh", "ehco hello\n");

        assertThat(diagnostics(evaluate(checks(
                                shell("false", "{exit: 0}"), "{process: {argv: [no-such-tool]}, expect: {exit: 0}}"))
                        .exits(2)))
                .containsExactly("missing-tool");
        assertThat(ledger("fact")).isEmpty();
        assertThat(evaluate(checks(shell("true && no-such-tool", "{stdout: ''}")))
                        .exits(2)
                        .err())
                .contains("no-such-tool");
        assertThat(evaluate("runtime: {readPaths: [absent]}").exits(2).err()).contains("not on this machine");
        project.study("verify", out).exits(0);
        assertThat(judgments(evaluate(checks(
                                "{process: {argv: [./absent]}, expect: {exit: 0}}",
                                "{process: {argv: [ls], cwd: absent}, expect: {exit: 0}}",
                                "{process: {argv: [sh, slip.sh]}, expect: {exit: 0}}"))
                        .exits(1)))
                .containsOnly("fail");
    }

    @Test
    void stepsShareAScratchFolderAndChecksDoNot() throws IOException {
        project.write("tools/bin/hidden-check", "#!/bin/sh\ncat /tmp/note ~/note \"$NAME\"\n")
                .toFile()
                .setExecutable(true);
        Files.createSymbolicLink(project.folder.resolve("delivery/link"), project.folder.resolve("delivery/README.md"));

        evaluate("runtime: {executables: [tools/bin/hidden-check], environment: {NAME: link}}\n"
                        + checks(
                                "[" + shell("echo a >/tmp/note; echo b >~/note", "{exit: 0}")
                                        + ", {process: {argv: [hidden-check]}, expect: {stdout: \"a\\nb\\nJudges: this passes.\"}}]",
                                shell("test -e /tmp/note", "{exit: 1}")))
                .exits(0);
    }

    @Test
    void anIsolatedCopyKeepsWhatIsBuiltAndOnlyDerivedFilesMayChange() {
        project.write("delivery/out/old", "stale");
        String copy = "execution: {workspace: isolated-copy, derivedDirectories: [out]}\n";

        evaluate(copy
                        + checks(
                                shell("rm -r out; mkdir out; echo a >out/old; echo b >new", "{exit: 0}"),
                                shell("cat out/old new", "{stdout: \"a\\nb\"}"),
                                "{file: out/old, expect: {content: stale}}"))
                .exits(0);

        assertThat(read("delivery/out/old")).isEqualTo("stale");
        assertThat(project.folder.resolve("delivery/new")).doesNotExist();
    }

    @Test
    void runningOutOfBudgetOrBeingStoppedStillSealsADecision() {
        String slow = checks(shell("sleep 25", "{exit: 0}"));

        JsonNode late = evaluate("budget: {duration: 700ms}\n" + slow).exits(3).json();
        assertThat(late.path("execution").asString()).isEqualTo("interrupted");
        assertThat(late.path("failureClass").asString()).isEqualTo("protocol-cost");
        project.study("verify", out).exits(0);
        assertThat(diagnostics(evaluate(Control::drain, slow).exits(130))).containsExactly("stopped");
        project.study("verify", out).exits(0);
    }

    @Test
    void aDeliveryThatChangesMeanwhileGetsNoVerdict() {
        // A command assertion runs on the host, so it can stand in for someone who is still editing.
        String edit =
                "{exit: {command: [sh, -c, 'echo more >>\"$FILE\"; echo \"{\\\"verdict\\\": \\\"achieved\\\"}\"'], env: {FILE: '"
                        + project.folder.resolve("delivery/README.md") + "'}}}";

        Project.Ran ran = evaluate(checks(shell("true", edit))).exits(2);

        assertThat(diagnostics(ran)).containsExactly("artifact-changed");
        assertThat(judgments(ran)).containsExactly("pass");
    }

    @Test
    void whatADeliveryPrintsStaysText() {
        Project.Ran ran = evaluate(checks(shell("printf '<script>x</script>\\033[2J\\377'", "{stdout: fine}")))
                .exits(1);

        assertThat(read(out + "/report.html")).contains("&lt;script&gt;x").doesNotContain("<script", "\033");
        assertThat(ran.err() + ran.out()).doesNotContain("\033");
        assertThat(Base64.getDecoder().decode(content(1).path("stdoutBase64").asString()))
                .endsWith((byte) 0xff);
    }

    @Test
    void aRetainedFolderVerifiesAloneAndHoldsNoCredential() throws IOException {
        project.write("delivery/.env", "TOKEN=in-the-env-file");
        project.write("delivery/.ssh/config", "in-the-ssh-folder");
        project.write("delivery/odd\nname.sh", "echo odd").toFile().setExecutable(true);
        String seal = evaluate(
                        "runtime: {environment: {API_TOKEN: a-test-value}}\nnotSecret: [API_TOKEN]\n"
                                + checks(shell("echo $API_TOKEN", "{stdout: a-test-value}")),
                        "--retain-to",
                        "kept")
                .exits(0)
                .json()
                .path("seal")
                .asString();
        DurableFiles.delete(project.folder.resolve("delivery"));
        DurableFiles.delete(project.folder.resolve(out));

        assertThat(project.study("verify", "kept")
                        .exits(0)
                        .json()
                        .path("retainedFrom")
                        .asString())
                .isEqualTo(seal);
        assertThat(project.stored("kept")).contains("echo odd", "It works").doesNotContain("in-the-");
        try (Stream<Path> files = Files.walk(project.folder.resolve("kept"))) {
            assertThat(files.filter(Files::isRegularFile)).noneMatch(Files::isExecutable);
        }
        assertThat(project.study("verify", "kept", "--expected", seal).exits(1).err())
                .contains("not the expected");
        project.write("kept/decision.json", read("kept/decision.json") + " ");
        assertThat(project.study("verify", "kept").exits(1).err())
                .contains("study:CUSTODY", "decision.json has changed");
    }

    @Test
    void aStudyGradesEachTrialsKeptWorkspaceByItsRowsManifest() {
        project.write("start/main.sh", ". ./answer.sh\n");
        project.write(
                "A0.yaml",
                "targets: [{id: spec, path: SPEC.md}]\n"
                        + checks("{process: {argv: [sh, main.sh]}, expect: {stdout: 5}}"));
        project.write("A1.yaml", read("A0.yaml").replace("complete: true", ""));
        project.quiz(2, """
                arms:
                  right: {command: [sh, -c, "echo 'echo 5' >answer.sh"], workspace: start, keep: changes}
                  wrong: {command: [sh, -c, "echo 'echo 6' >answer.sh"], workspace: start, keep: changes}
                criteria: [{id: works, assertion: {evaluate: "{{a}}.yaml"}}]
                """);

        Project.Ran ran = project.run().exits(0);

        assertThat(ran.counts("right")).containsExactly(1, 0, 1);
        assertThat(ran.counts("wrong")).containsExactly(0, 2, 0);
        project.write("A1.yaml", read("A0.yaml").replace("always", "never"));
        assertThat(project.study("check", "study.yaml").exits(64).err()).contains("A1.yaml:4:", "does not occur");
    }

    @Test
    void anArmThatKeepsNothingIsRefusedBeforeItRunsAndIsUnknownUnderALaterRubric() {
        project.write("works.yaml", "targets: [{id: spec, path: SPEC.md}]\n" + checks(shell("true", "{exit: 0}")));
        String arms = "arms: {careful: {command: [cat], keep: changes}, forgetful: {command: [cat]}}\n";
        String criteria = "criteria: [{id: works, assertion: {evaluate: works.yaml}}]";
        project.quiz(1, arms + criteria);

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("study.yaml:4", "\"forgetful\" keeps no files", "keep: changes")
                .doesNotContain("careful");

        project.quiz(1, arms);
        project.study("execute", "study.yaml", "--out", "out").exits(0);
        project.write("later.yaml", criteria);
        project.study("grade", "out", "--rubric", "later.yaml").exits(0);
        assertThat(project.study("report", "out").counts("forgetful")).containsExactly(0, 0, 1);
    }

    @Test
    void aGradedDeliveryCannotReadTheStudyThatARuntimeLiesAround() {
        project.write("tool.txt", "shown");
        project.write("inner/SPEC.md", read("SPEC.md"));
        project.write("inner/rows.jsonl", "{\"q\": \"x\"}\n");
        project.write("inner/start/main.sh", "");
        project.write(
                "inner/hidden.yaml",
                "targets: [{id: spec, path: SPEC.md}]\nruntime: {readPaths: [..]}\n"
                        + checks(shell(
                                "cd '" + project.folder + "' && test -e tool.txt && ! test -e inner/rows.jsonl",
                                "{exit: 0}")));
        project.write("inner/study.yaml", """
                dataset: rows.jsonl
                input: "{{q}}"
                arms: {one: {command: [sh, -c, "true"], workspace: start, keep: changes}}
                criteria: [{id: blind, assertion: {evaluate: hidden.yaml}}]
                """);

        assertThat(project.study("run", "inner/study.yaml", "--format", "json")
                        .exits(0)
                        .counts("one"))
                .containsExactly(1, 0, 0);
    }

    @Test
    void anOfflineReplayCallsNoAgentOfTheEvaluator() {
        try (var server = new ModelServer(request -> ModelServer.say(request, ""))) {
            project.write("start/main.sh", "");
            project.write(
                    "judged.yaml",
                    "targets: [{id: spec, path: SPEC.md}]\n" + checks(shell("true", "{exit: 0}"))
                            + server.provider("openai", "")
                            + "agents: {collector: {model: lab/m}}\n");
            project.quiz(1, """
                    arms: {one: {command: [sh, -c, "true"], workspace: start, keep: changes}}
                    criteria: [{id: works, assertion: {evaluate: judged.yaml}}]
                    """);
            assertThat(project.run("--out", "live").exits(0).counts("one")).containsExactly(1, 0, 0);
            assertThat(server.requests).isNotEmpty();
            server.requests.clear();

            assertThat(project.run("--replay", "live", "--out", "again").counts("one"))
                    .containsExactly(0, 0, 1);
            assertThat(server.requests).isEmpty();
            assertThat(project.stored("again")).contains("is an offline replay");
        }
    }

    @Test
    void jsonInAMarkdownFenceIsNotWhatAProgramWasToPrint() {
        project.write("delivery/bare", "{\"n\": 5}\n");
        project.write("delivery/fenced", "```json\n{\"n\": 5}\n```\n");

        assertThat(judgments(evaluate(checks(
                                shell("cat bare", "{stdout: {json: {n: 5}}}"),
                                shell("cat fenced", "{stdout: {json: {n: 5}}}"),
                                shell("cat fenced", "{stdout: {schema: {type: object}}}"),
                                shell("cat fenced", "{stdout: {equals: {n: 5}}}")))
                        .exits(1)))
                .containsExactly("pass", "fail", "fail", "fail");
    }

    @Test
    void aParentWithModeExecutionIsRefusedWhenFileReadsCouldPassIt() {
        String parent = "  - {id: runs, kind: %s, children: [c1, c2], mode: execution}\n";
        String leaves = checks("{file: {path: README.md}, expect: {exists: true}}", shell("true", "{exit: 0}"));

        evaluate(leaves + parent.formatted("all")).exits(0);
        assertThat(evaluate(leaves + parent.formatted("any")).exits(64).err()).contains("reading files is not enough");
    }

    @Test
    void aDeliveryCannotPassItsFailureOffAsAMissingTool() {
        project.write("delivery/shell.sh", "echo 'sh: 1: sh: not found' >&2; exit 127");
        project.write("delivery/env.sh", "echo \"/usr/bin/env: 'absent': No such file or directory\" >&2; exit 127");

        assertThat(judgments(evaluate(checks(
                                "{process: {argv: [sh, shell.sh]}, expect: {exit: 0}}",
                                "{process: {argv: [sh, env.sh]}, expect: {exit: 0}}"))
                        .exits(1)))
                .containsExactly("fail", "fail");
    }

    @Test
    void aServiceWhoseInterpreterIsMissingIsInfrastructure() {
        project.write("delivery/serve", "#!/usr/bin/env no-such-tool\n")
                .toFile()
                .setExecutable(true);

        Project.Ran ran = evaluate("services: {entry: web, nodes: [{id: web, argv: [./serve]}]}\n"
                + checks("{http: {path: /}, expect: {status: 200}}"));

        assertThat(diagnostics(ran.exits(2))).containsExactly("missing-tool");
    }

    @Test
    void pythonsCachesAreDerivedAtAnyDepth() {
        project.write("delivery/pkg/__pycache__/calc.pyc", "stale");
        project.write("delivery/.pytest_cache/v/nodeids", "stale");

        evaluate("execution: {workspace: isolated-copy}\n"
                        + checks(shell("echo new | tee pkg/__pycache__/calc.pyc .pytest_cache/v/nodeids", "{exit: 0}")))
                .exits(0);
    }
}
