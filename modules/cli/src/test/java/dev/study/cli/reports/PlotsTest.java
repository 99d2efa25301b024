package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlotsTest extends ModelCase {
    @Test
    void trialsThatNeverRanDoNotMakeAnArmLookCheaper() {
        var server = serve(request -> ModelServer.say(request, "A0"));
        Project.Ran ran =
                run(4, server.provider("openai", "") + ARM + "concurrency: 1\nbounds: {series: {calls: 2}}", 1);
        long executed = ran.json().at("/operations/trials/executed").asLong();

        assertThat(executed).isLessThan(4);
        assertThat(project.study("report", lastResult(), "--format", "html").out())
                .contains(" at " + ran.spent("charged") / 2 + " tokens</li>");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aTrialThatASeriesLimitEndedDoesNotMakeItsArmLookCheaper(int calls) {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.quiz(
                    3,
                    server.arm() + "goals: [{id: one, input: '{{q}}'}, {id: two, input: '{{q}}'}]\n"
                            + "concurrency: 1\nbounds: {series: {calls: " + calls + "}}");
            project.run("--out", "out").exits(1);
        }

        assertThat(project.study("report", "out", "--format", "html").out()).contains(" at 120 tokens");
    }
}
