package dev.study.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.ModelServer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ClusterUntilTest extends ClusterCase {

    @Test
    void workersStopWhereOneMachineDoesAndGradeOnlyWhatRan() {
        ModelServer model =
                serve(request -> request.model().equals("a") && request.prompt().matches(".*[13579]")
                        ? ModelServer.say(request, "no")
                        : ModelServer.quiz(request));
        project.write(
                "grade.sh", "grep -q '\"no\"' && v=unsuccessful; echo \"{\\\"verdict\\\": \\\"${v:-achieved}\\\"}\"");
        project.quiz(
                200,
                model.provider("openai", "") + "arms: {a: {model: lab/a}, b: {model: lab/b}}\n"
                        + "criteria: [{id: right, assertion: {command: [sh, grade.sh]}}]");
        worker(4);

        JsonNode spread =
                project.run(on("--until", "decided", "--out", "out")).exits(0).json();

        assertThat(spread.at("/until/looks").size()).isGreaterThan(1);
        assertThat(model.requests).hasSize(spread.at("/until/ran").asInt()).hasSizeLessThan(100);
        assertThat(project.run("--until", "decided").json().path("until")).isEqualTo(spread.path("until"));
        assertThat(project.study(on("grade", "out")).exits(0).json().path("grading"))
                .isEqualTo(spread.path("grading"));
        project.study("verify", "out").exits(0);
    }
}
