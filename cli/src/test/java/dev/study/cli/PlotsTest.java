package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlotsTest extends ModelCase {
    @Test
    void trialsThatNeverRanDoNotMakeAnArmLookCheaper() {
        var server = serve(request -> ModelServer.say(request, "A0"));
        Project.Ran ran =
                run(4, server.provider("openai", "") + ARM + "concurrency: 1\nbounds: {series: {calls: 2}}", 1);
        long executed = ran.json().at("/operations/trials/executed").asLong();

        assertThat(executed).isLessThan(4);
        assertThat(project.study("report", lastResult(), "--format", "html").out())
                .contains(" at " + Math.round((double) ran.spent("charged") / executed) + " tokens</li>");
    }
}
