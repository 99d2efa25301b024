package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.api.Evaluated;
import dev.study.evaluator.Judgment;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Slow
class EvaluationManifestTest extends EvaluationCase {
    @Test
    void listsEveryMistakeAtOnceAndWritesNothing() {
        String err = evaluate("""
                agents: {judge: {model: a/b}}
                complet: true
                execution: {workspace: read-only, derivedDirectories: [target]}
                services:
                  entry: a
                  nodes:
                    - {id: a, argv: [python3, a.py], links: {B: b}}
                    - {id: b, argv: python3 b.py, links: {A: a, C: c}, dataFiles: {DB: ../db}}
                obligations:
                  - {id: root, kind: all, children: [invented, absent]}
                  - {id: invented, quote: It flies}
                  - {id: waived, kind: conditional, applicable: false, children: [idle]}
                  - {id: idle, quote: works, check: {process: {argv: [/usr/bin/python3, a.py]}}}
                  - {id: get, quote: works, check: {http: {path: //elsewhere/, body: x, headers: {Content-Length: a}}, expect: {stdout: x}}}
                  - {id: out, quote: works, check: {file: {path: ../SPEC.md}, expect: {content: {regex: "("}}}}
                  - {id: restart, quote: works, check: [{service: {}}, {files: {}, expect: {content: {semantic: good}}}]}
                  - {id: page, quote: works, check: {browser: {action: click, role: buton}, expect: {snapshot: "{{x}}"}}}
                  - {id: ran, quote: works, mode: execution, check: {file: a.py, expect: {exists: true}}}
                groups: [{id: g, rootIds: [invented]}]
                """).exits(64).err();

        assertThat(err)
                .startsWith("study:CONFIG")
                .contains(
                        "manifest.yaml:3: there is no provider \"a\"",
                        "did you mean \"complete\"?",
                        "nothing can be rebuilt in a read-only delivery",
                        "form a cycle",
                        "\"argv\" must be a list",
                        "there is no service \"c\"",
                        "\"../db\" is not inside the data folder",
                        "manifest.yaml:12: \"root\" has the child \"absent\"",
                        "manifest.yaml:13: \"It flies\" does not occur",
                        "left out without a reason",
                        "the check expects nothing",
                        "the command of the service \"a\"",
                        "is not a path on the delivery's own server",
                        "a GET request has no body",
                        "the header \"Content-Length\" follows from the body",
                        "has no \"stdout\"",
                        "\"../SPEC.md\" is not inside the delivery",
                        "restarts are not allowed",
                        "\"semantic\" judges a study's trial",
                        "did you mean \"button\"?",
                        "no page open",
                        "cannot be filled in",
                        "reading files is not enough",
                        "\"invented\" is not a root obligation");
        assertThat(project.folder.resolve(out)).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "../SPEC.md, leads out of it",
        "nothing, dangles or loops",
        "link, dangles or loops",
        ".., leads out of it"
    })
    void refusesALinkThatDoesNotEndInside(String target, String words) throws IOException {
        Files.createSymbolicLink(project.folder.resolve("delivery/link"), Path.of(target));

        assertThat(evaluate(checks(shell("cat link", "{exit: 0}"))).exits(64).err())
                .contains("the link \"link\" " + words);
    }

    @Test
    void onlyABindingTargetGivesObligations() {
        project.write("m.yaml", """
                artifact: delivery
                targets:
                  - {id: own, path: delivery/README.md}
                  - {id: promised, path: delivery/README.md, authority: commitment}
                  - {id: guessed, path: SPEC.md, authority: inferred}
                obligations: [{id: a, sourceId: promised, quote: passes}, {id: b, sourceId: guessed, quote: works}]
                """);

        assertThat(project.study("evaluate", "m.yaml", "out").exits(64).err())
                .contains("2 problems", "add includeCommitments: true", "inferred, so it does not bind");
    }

    @Test
    void keepsTheManifestAndTheRecordOutOfTheDeliveryAndOverwritesNothing() {
        project.write("m.yaml", HEAD);
        project.write("delivery/m.yaml", "artifact: .\ntargets: [{id: spec, path: ../SPEC.md}]");
        project.write("taken/file", "mine");

        assertThat(project.study("evaluate", "delivery/m.yaml", "out").exits(64).err())
                .contains("holds this manifest");
        assertThat(project.study("evaluate", "m.yaml", "delivery/new/out")
                        .exits(64)
                        .err())
                .contains("inside the delivery");
        assertThat(project.study("evaluate", "m.yaml", "out", "--retain-to", "taken")
                        .exits(64)
                        .err())
                .contains("already exists");
        assertThat(project.folder.resolve("out")).doesNotExist();
    }

    /** What was stored in format 1 must open in every later version. The sample is never written again. */
    @Test
    void theStoredSampleOpens() throws Exception {
        Path sample =
                Path.of(getClass().getResource("/dev/study/cli/evaluation-1").toURI());

        Evaluated stored = Evaluated.open(sample);

        assertThat(stored.decision().judgment()).isEqualTo(Judgment.FAIL);
        assertThat(stored.decision().findings().get(0).obligationIds()).containsExactly("adds", "sums");
        assertThat(project.study("verify", sample.toString(), "--expected", stored.seal())
                        .exits(0)
                        .json()
                        .path("retainedFrom")
                        .asString())
                .hasSize(64);
    }
}
