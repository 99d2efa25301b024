package dev.study.cli.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of resuming share: a run called "whole", of which "cut" is what a crash would have left. */
@Timeout(120)
abstract class ResumeCase {
    static final String TWO_GOALS = "goals: [{id: first, input: \"{{q}}\"}, {id: second, input: \"{{q}} again\"}]\n";
    static final String IN_TURN = "concurrency: 1\n";

    Project project;
    volatile ModelServer.Script script = ResumeCase::right;
    final ModelServer server = new ModelServer(request -> script.answer(request));

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    static Answer right(ModelServer.Request request) {
        return ModelServer.say(request, "A" + request.prompt().charAt(1));
    }

    /** Runs the study to its end as "whole", and forgets its requests. */
    Ran whole(int size, String study, String... flags) {
        project.quiz(size, study);
        Ran ran = project.run(
                Stream.concat(Stream.of("--out", "whole"), Stream.of(flags)).toArray(String[]::new));
        assertThat(project.folder.resolve("whole/seal.json")).as(ran.err()).exists();
        server.requests.clear();
        return ran;
    }

    Ran resume() {
        return project.study("resume", "cut");
    }

    Ran report() {
        return Crash.report(project, "cut");
    }

    List<String> asked() {
        return server.requests.stream().map(ModelServer.Request::prompt).toList();
    }
}
