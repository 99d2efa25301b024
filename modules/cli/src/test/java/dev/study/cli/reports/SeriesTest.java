package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Attempt;
import dev.study.core.Observation;
import dev.study.core.Stop;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Slow
class SeriesTest {
    private static final String THREE_GOALS =
            "goals: [{id: g1, input: \"{{q}}\"}, {id: g2, input: Qboom}, {id: g3, input: \"{{q}}\"}]\n";

    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
    }

    private Attempt attempt(String trial) {
        try (Result result = project.open("out")) {
            return result.trial(TrialId.parse(trial)).attempt();
        }
    }

    @Test
    void aFailedGoalEndsItsTrialAndTheRestAreStoredUnexecuted() {
        try (var model = new ModelServer(request ->
                request.prompt().equals("Qboom") ? ModelServer.Answer.error(400, "no") : ModelServer.quiz(request))) {
            project.quiz(1, model.arm() + THREE_GOALS);

            project.run("--out", "out").exits(1);

            List<Observation> goals = attempt("r1-s1-a1").observations();
            assertThat(goals).map(Observation::executed).containsExactly(true, true, false);
            assertThat(goals.get(0).product().value().asString()).isEqualTo("A0");
            assertThat(goals.get(2))
                    .isEqualTo(Observation.unexecuted("g3", goals.get(1).failure()));
        }
    }

    @Test
    void anAccountOutOfCreditEndsTheSeriesWithoutResends() {
        var spent = new ModelServer.Answer(
                429, Map.of(), "{\"error\": {\"message\": \"Check your plan.\", \"code\": \"insufficient_quota\"}}");
        try (var model = new ModelServer(request -> spent)) {
            project.quiz(5, model.arm() + "concurrency: 1");

            assertThat(project.run().exits(1).counts("a")).containsExactly(0, 0, 5);
            assertThat(model.requests).hasSize(1);
        }
    }

    @Test
    void aDeclaredOrderIsFollowed() {
        try (var model = new ModelServer(ModelServer::quiz)) {
            project.quiz(
                    1,
                    model.provider("openai", "")
                            + "arms: {x: {model: lab/x}, y: {model: lab/y}}\norder: [[y, x], [y, x]]\nconcurrency: 1");

            project.run().exits(0);

            assertThat(model.requests).map(ModelServer.Request::model).containsExactly("y", "x", "y", "x");
        }
    }

    @Test
    void anArmsOwnLimitIsDataAndASeriesLimitIsNot() {
        try (var model = new ModelServer(ModelServer::quiz)) {
            String counted = "failures: {capacity: unsuccessful}\nconcurrency: 1\n";
            project.quiz(3, model.arm() + THREE_GOALS + counted + "bounds: {trial: {calls: 2}}");
            assertThat(project.run("--out", "out").exits(0).counts("a")).containsExactly(0, 3, 0);
            assertThat(attempt("r1-s1-a1").failure().stop()).isEqualTo(Stop.of("scope", "Trial calls", 2L, 3L));

            project.quiz(3, model.arm() + THREE_GOALS + counted + "bounds: {series: {calls: 4}}");
            Project.Ran ran = project.run().exits(1);
            assertThat(ran.counts("a")).containsExactly(1, 0, 2);
            assertThat(ran.err()).contains("study:CAPACITY", "bounds.series.calls");
        }
    }

    @Test
    void aLimitOnMoneyHoldsExactly() {
        try (var model = new ModelServer(ModelServer::quiz)) {
            project.quiz(
                    200,
                    model.arm()
                            + "room: {output: 40}\nprices: {lab/a: {input: 0.1, output: 10}}\nbounds: {series: {usd: 0.02}}");

            JsonNode usage = project.run().exits(1).json().path("usage").path(0);

            BigDecimal each = new BigDecimal("0.000402");
            assertThat(model.requests).hasSize(49);
            assertThat(new BigDecimal(usage.path("usd").stringValue()))
                    .isEqualByComparingTo(each.multiply(BigDecimal.valueOf(49)));
        }
    }

    @Test
    void theSeriesDeadlineSealsWhatThereIsAndBlamesNoArm() {
        project.quiz(
                3,
                "arms: {a: {command: [sleep, \"600\"]}}\nconcurrency: 1\nfailures: {deadline: unsuccessful}\nbounds: {series: {duration: 300ms}}");

        Project.Ran ran = project.run("--out", "out").exits(124);

        assertThat(ran.counts("a")).containsExactly(0, 0, 3);
        assertThat(ran.err()).contains("study:DEADLINE");
        assertThat(attempt("r1-s3-a1").executed()).isFalse();
    }

    @Test
    void anOversizedProductIsLeftOutAndEarlierOnesStay() {
        project.quiz(
                1,
                "arms: {a: {command: [cat]}}\ngoals: [{id: g1, input: \"123456\"}, {id: g2, input: \"123456\"}]\nbounds: {trial: {bytes: 10}}");

        assertThat(project.run("--out", "out").exits(0).faults()).isEqualTo(Map.of("capacity", 1));

        assertThat(attempt("r1-s1-a1").observations())
                .map(goal -> goal.product() != null)
                .containsExactly(true, false);
    }

    @Test
    void evidenceHasAnAllowanceOfItsOwn() {
        project.quiz(
                1,
                "arms: {a: {command: [sh, -c, \"echo A0; echo a-long-complaint >&2\"]}}\nbounds: {goal: {bytes: 10}}");

        project.run("--out", "out").exits(0);

        assertThat(attempt("r1-s1-a1").failure().stop().layer()).isEqualTo("custody");
    }

    @Test
    void aMissingRecordedOutputIsAContentFailureAndAnEmptyOneIsGraded() {
        project.write(
                "rows.jsonl",
                "{\"out\": \"1.10\"}\n{\"out\": \"\"}\n{\"out\": null}\n{\"other\": 1}\n{\"out\": 1.10}\n");
        project.write(
                "study.yaml",
                "dataset: rows.jsonl\ninput: x\narms: {a: {recorded: \"{{out}}\"}}\ncriteria: [{id: c, assertion: {equals: 1.10}}]");

        Project.Ran ran = project.run().exits(0);

        assertThat(ran.counts("a")).containsExactly(2, 1, 2);
        assertThat(ran.faults()).isEqualTo(Map.of("content", 2));
    }

    @Test
    void aQualityStudyNeedsACleanCapacityRunOfTheSameSetUp() {
        String arm = "arms: {a: {recorded: \"{{a}}\"}}\n";
        project.quiz(2, arm + "purpose: capacity");
        project.run("--out", "capacity").exits(0);

        project.quiz(3, arm + "purpose: quality\nqualification: capacity");
        assertThat(project.run().exits(64).err()).contains("differs in fixtures");
        project.quiz(2, arm + "purpose: quality\nqualification: capacity");
        assertThat(project.run("--concurrency", "1").exits(64).err()).contains("concurrency 8");
        project.run().exits(0);
    }
}
