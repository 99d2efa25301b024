package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class EarlierEvaluationsTest extends MeasureCase {
    @BeforeEach
    void declare() {
        project.write("checked.yaml", """
                targets: [{id: spec, path: SPEC.md}]
                complete: true
                obligations:
                  - {id: works, quote: It works, check: {process: {argv: [grep, -q, pass, say.txt]}, expect: {exit: 0}}}
                  - {id: there, quote: It works, check: {process: {argv: [cat, say.txt]}, expect: {exit: 0}}}
                """);
    }

    @Test
    void aCampaignJudgesWhatWasRetainedOrIsUnchangedAndListsTheRest() throws IOException {
        entry("a", "pass", "");
        entry("b", "fail", "");
        Files.createSymbolicLink(project.folder.resolve("b/link"), Path.of("say.txt"));
        project.study("evaluate", "checked.yaml", "past/one", "--artifact", "a").exits(0);
        project.study("evaluate", "checked.yaml", "past/two", "--artifact", "b", "--retain-to", "past/kept/two")
                .exits(1);
        project.write("b/say.txt", "pass, now");
        project.write("SPEC.md", "Something else.\n");
        project.write("measure.yaml", "inventory: .\n");

        JsonNode report = measure("campaign").exits(0).json();

        assertThat(started()).containsExactly("past/kept/two", "past/one");
        assertThat(report.at("/passes/0/deliveries").findValuesAsString("judgment"))
                .containsExactly("fail", "pass");
        assertThat(report.path("inventory").findValuesAsString("lineage")).containsOnly("past/kept/two");
        assertThat(report.at("/leftOut/past~1two").asString()).contains("no longer as it was judged");
        assertThat(measure("campaign").exits(0).json()).isEqualTo(report);
        project.write("measure.yaml", "inventory: a\n");
        assertThat(measure("campaign").exits(64).err()).contains("holds no evaluation");
    }

    @Test
    void aFinishedDecisionIsGroupedAndItsRecordStaysAsItIs() {
        entry("b", "fail", "");
        project.study("evaluate", "checked.yaml", "record", "--artifact", "b").exits(1);
        project.write("groups.yaml", "groups: [{id: files, rootIds: [there]}]\n");

        JsonNode decision = project.study("evaluation", "group", "record", "groups.yaml")
                .exits(0)
                .json();

        assertThat(decision.at("/groups/0/judgment").asString()).isEqualTo("pass");
        assertThat(decision.path("ungrouped").toString()).isEqualTo("[\"works\"]");
        assertThat(decision.path("judgment").asString()).isEqualTo("fail");
        project.study("verify", "record").exits(0);
        project.write("groups.yaml", "groups: [{id: files, rootIds: [their]}]\n");
        assertThat(project.study("evaluation", "group", "record", "groups.yaml")
                        .exits(64)
                        .err())
                .contains("is not a root obligation");
    }
}
