package dev.study.cli.arms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Control;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Request;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A user that asks Q7 and then stops, and an arm that answers each Qn with An. */
class SimulatedUserTest extends ModelCase {
    private static final String ARM = "arms: {a: {model: lab/a}}\n";
    private static final String INPUT = "input: '{{q}}'\n";
    private static final String LAST = "criteria: [{id: last, assertion: {equals: A7}}]\n";

    private ModelServer server;
    private volatile ModelServer.Script user =
            request -> ModelServer.say(request, request.raw().contains("A7") ? "Bye. ###STOP###" : "Q7");

    @BeforeEach
    void startServer() {
        server = serve(request -> request.model().equals("u") ? user.answer(request) : ModelServer.quiz(request));
        project.write("rows.csv", "q,persona\nQ1,You want a zebra.\n");
    }

    private void study(String keys, String rest) {
        project.write(
                "study.yaml",
                "dataset: rows.csv\n" + server.provider("openai", ", resends: 0")
                        + "user: {model: lab/u, instructions: '{{persona}}'" + keys + "}\n" + rest);
    }

    private List<String> asked() {
        return server.requests.stream().map(Request::model).toList();
    }

    @Test
    void theUserIsOutsideTheArmsLimitsAndTrace() {
        study("", INPUT + ARM + """
                bounds: {goal: {calls: 1}, trial: {calls: 2}}
                record: {calls: 2}
                criteria:
                  - {id: last, assertion: {equals: A7}}
                  - {id: cheap, assertion: {within: {calls: 2}}}
                  - {id: unseen, assertion: {request: zebra, count: 0}}
                  - {id: whole, assertion: {command: [sh, -c, 'case $0 in *Q1*A1*Q7*A7*) echo "{\\"verdict\\": \\"achieved\\"}";; esac', "{{transcript}}"]}}
                """);

        Ran ran = project.run("--out", "r").exits(0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(asked()).containsExactly("a", "u", "a", "u");
        assertThat(ran.json().path("usage").findValuesAsString("role")).containsExactly("agent", "user");
        assertThat(server.requests.get(3).body().path("messages").findValuesAsString("role"))
                .containsExactly("system", "user", "assistant", "user", "assistant", "user");
        assertThat(project.study("show", "r", "r1-s1-a1").exits(0).out()).containsPattern("Goal turn-2\\s+input +Q7");
    }

    @Test
    void withNoInputItOpensAndItIsNotAskedPastItsTurns() {
        user = request -> ModelServer.say(request, "Q7");
        study(", turns: 2", ARM + LAST);

        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(asked()).containsExactly("u", "a", "u", "a");
    }

    @Test
    void withNoInputABaselinePairsOnlyTheSameRow() {
        study(", turns: 1", ARM + LAST);
        project.run("--out", "before").exits(0);
        project.write("rows.csv", "q,persona\nQ1,You want a yak.\n");
        project.run("--out", "after").exits(0);

        assertThat(project.study("compare", "before", "after").err()).contains("the input differs");
        project.study("export", "after", "--format", "jsonl", "--out", "x").exits(0);
        assertThat(project.stored("x")).contains("\"input\":[\"Q7\"],\"output\":[\"A7\"]");
    }

    @Test
    void itsFailureIsUnknownAndIsAskedAgainOnReuse() {
        ModelServer.Script sound = user;
        user = request -> request.raw().contains("A7") ? ModelServer.say(request, " ") : sound.answer(request);
        study("", INPUT + ARM + LAST + "failures: {content: unsuccessful, capacity: unsuccessful}\n");

        Ran ran = project.run("--out", "r").exits(1);
        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(ran.faults()).isEqualTo(Map.of("infrastructure", 1));

        user = sound;
        assertThat(project.run("--reuse", "r").exits(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(asked()).containsExactly("a", "u", "a", "u", "u");
    }

    @Test
    void theSeriesLimitCoversIt() {
        study("", INPUT + ARM + LAST + "bounds: {series: {calls: 3}}\nfailures: {capacity: unsuccessful}\n");

        assertThat(project.run().counts("a")).containsExactly(0, 0, 1);
        assertThat(asked()).hasSize(3);
    }

    @Test
    void itIsReplayedAndATrialIsReusedOnlyWithTheSameUser() {
        study("", INPUT + ARM + LAST);
        project.run("--out", "r").exits(0);

        assertThat(project.run("--replay", "r").exits(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(project.run("--reuse", "r").exits(0).spent("reused")).isEqualTo(4);
        study(", turns: 1", INPUT + ARM + LAST);
        assertThat(project.run("--replay", "r").exits(1).out()).contains("went unasked");
        assertThat(asked()).hasSize(4);

        study("", INPUT + ARM + LAST);
        project.write("rows.csv", "q,persona\nQ1,You want a yak.\n");
        assertThat(project.run("--reuse", "r").exits(0).spent("reused")).isZero();
    }

    @Test
    void aResumedConversationPaysForNothingTwice() {
        var control = new AtomicReference<Control>();
        ModelServer.Script sound = user;
        user = request -> {
            if (request.raw().contains("A7")) {
                user = sound;
                control.get().cancel();
                Thread.sleep(Long.MAX_VALUE);
            }
            return sound.answer(request);
        };
        study("", INPUT + ARM + LAST);
        project.study(control::set, "execute", "study.yaml", "--out", "r").exits(130);

        project.study("resume", "r").exits(0);

        assertThat(asked()).containsExactly("a", "u", "a", "u", "u");
        assertThat(project.study("show", "r", "r1-s1-a1").out())
                .contains("completed")
                .doesNotContain("diverged");
    }

    @Test
    void noCriterionMayNameATurn() {
        String first = "criteria: [{id: first, goal: turn-1, assertion: {equals: A1}}]\n";
        study("", INPUT + ARM + first);
        assertThat(project.study("check").exits(64).err()).contains("graded as a whole");

        study("", INPUT + ARM + LAST);
        project.run("--out", "r").exits(0);
        project.write("later.yaml", first);
        assertThat(project.study("grade", "r", "--rubric", "later.yaml")
                        .exits(64)
                        .err())
                .contains("graded as a whole");
    }

    @Test
    void aProgramFindsTheEarlierTurns() {
        aProgramReadsItsHistory("");
    }

    @Test
    @Slow
    @ExtendWith(NeedsSandbox.class)
    void soDoesOneInASandbox() {
        aProgramReadsItsHistory(", sandbox: true");
    }

    private void aProgramReadsItsHistory(String keys) {
        study(", turns: 2", INPUT + """
                arms: {a: {command: [sh, -c, 'cat "$STUDY_HISTORY" -; ln -sf /nowhere "$STUDY_HISTORY"']%s}}
                criteria: [{id: c, assertion: {equals: '[{"role":"user","content":"Q1"},{"role":"assistant","content":"[]Q1"}]Q7'}}]
                """.formatted(keys));

        Ran ran = project.run().exits(0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(ran.spent("unmetered")).isOne();
    }

    @Test
    void anArmThatCouldNotHearItOrCouldReadItsInstructionsIsRefused() {
        project.write("work/persona.md", "{{persona}}");
        project.write("study.yaml", "dataset: rows.csv\n" + server.provider("openai", "") + LAST + """
                user: {model: lab/u, instructions: {file: work/persona.md}}
                arms:
                  deaf: {model: lab/a, prompt: '{{q}}'}
                  reader: {command: [cat], workspace: work}
                """);

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("would never hear the user", "lies in an arm's workspace");
    }
}
