package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The series' limits cover all that is spent on a result after its trials. */
@Slow
class GradingBudgetTest extends JudgeCase {
    private static final String EVALUATED = """
            arms: {a: {command: [sh, -c, "true"], workspace: start, keep: changes}}
            criteria: [{id: works, assertion: {evaluate: judged.yaml}}]
            """;

    @Test
    void judgesGetTheCallsThatTheTrialsLeftUntilTheyHaveTheirOwn() {
        project.quiz(4, server.arm() + "bounds: {series: {calls: 6}}\n" + ASKED + JUDGE);

        assertThat(project.study("check", "study.yaml")
                        .json()
                        .at("/worstCaseOfJudges/calls")
                        .asInt())
                .isEqualTo(6);
        assertThat(project.run("--out", "out").exits(1).err()).contains("left 2 questions of 4", "judging.bounds");
        assertThat(server.requests).hasSize(6);

        assertThat(counts(judgedUnder(ASKED + JUDGE + "judging: {bounds: {series: {calls: 4}}}")))
                .containsExactly(2, 2, 0);
        assertThat(server.requests).hasSize(8);
    }

    @Test
    void aLimitThatJudgingLeavesOutIsStillTheStudys() {
        project.quiz(40, server.arm() + ASKED + """
                room: {output: 50}
                bounds: {series: {tokens: 6000, bytes: 10000000, duration: 1h}}
                judges: [{model: lab/judge, room: {output: 50}}]
                judging: {bounds: {series: {calls: 1000}}}
                """);

        Ran ran = project.run("--out", "out").exits(1);

        assertThat(asked()).hasSizeBetween(1, 39);
        assertThat(ran.spent("tokens")).isLessThanOrEqualTo(6000);
        Limits given = Result.manifest(project.folder.resolve("out/judgings/000001"))
                .bounds()
                .series();
        assertThat(given.bytes()).isLessThan(10_000_000);
        try (Result result = project.open("out")) {
            assertThat(given.duration()).isEqualTo(3_600_000 - result.elapsed());
        }
    }

    @Test
    void aPreferenceSpendsWhatIsLeftToo() {
        project.quiz(2, server.provider("openai", "") + """
                arms: {a: {model: lab/a}, b: {recorded: other}}
                bounds: {series: {calls: 5}}
                """);
        project.run("--out", "out").exits(0);

        project.study("prefer", "out", "a", "b", "--judge", "lab/judge").exits(1);

        assertThat(server.requests).hasSize(5);
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void theEvaluatorsAgentsShareWhatIsLeftAcrossTrialsAndGradings() {
        writeManifest();
        project.quiz(5, EVALUATED + "bounds: {series: {calls: 3}}");

        Ran ran = project.run("--out", "out").exits(1);
        assertThat(ran.counts("a")).containsExactly(0, 0, 5);
        assertThat(ran.err()).contains("agents ran out of budget", "judging.bounds.series");
        assertThat(ran.spent("calls")).isEqualTo(3);
        assertThat(server.requests).hasSize(3);
        assertThat(project.study("grade", "out").exits(1).err()).contains("in 5 evaluations");
        assertThat(server.requests).hasSize(3);

        project.write("more.yaml", EVALUATED.lines().toList().get(1) + "\njudging: {bounds: {series: {calls: 5}}}");
        project.study("grade", "out", "--rubric", "more.yaml").exits(1);
        assertThat(server.requests).hasSize(5);
        project.study("verify", "out").exits(0);
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void theReportHoldsTheAgentsCallsBesideTheJudges() {
        writeManifest();
        project.quiz(1, server.provider("openai", "") + JUDGE + """

                arms: {a: {command: [sh, -c, "echo hi"], workspace: start, keep: changes}}
                criteria:
                  - {id: works, assertion: {evaluate: judged.yaml}}
                  - {id: kind, method: semantic, assertion: "Is it kind?"}
                """);

        Ran ran = project.run("--out", "out").exits(0);

        assertThat(server.requests).hasSizeGreaterThan(1);
        assertThat(ran.spent("calls")).isEqualTo(server.requests.size());
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void anAgentWithoutAPriceIsRefusedUnderALimitOnMoney() {
        writeManifest();
        for (String limit : new String[] {"bounds: {series: {usd: 1}}", "judging: {bounds: {series: {usd: 1}}}"}) {
            project.quiz(1, EVALUATED + limit);

            assertThat(project.study("check", "study.yaml").exits(64).err())
                    .contains("judged.yaml:", "lab/judge has no price");
        }
    }

    private void writeManifest() {
        judge = request -> ModelServer.say(request, "");
        project.write("SPEC.md", "It works.");
        project.write("start/main.sh", "");
        project.write(
                "judged.yaml",
                "targets: [{id: spec, path: SPEC.md}]\nagents: {collector: {model: lab/judge}}\n"
                        + server.provider("openai", ""));
    }
}
