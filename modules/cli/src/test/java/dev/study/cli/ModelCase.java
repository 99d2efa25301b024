package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.Failure;
import dev.study.core.Product;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.ModelServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of model arms share: a project, its scripted servers, and the trials of its last run. */
public abstract class ModelCase {
    public static final String ARM = "arms: {a: {model: lab/a}}\n";

    public Project project;
    public List<TrialRecord> trials = List.of();
    private final List<ModelServer> servers = new ArrayList<>();
    private int runs;

    @BeforeEach
    public void makeProject(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    public void closeServers() {
        servers.forEach(ModelServer::close);
    }

    public ModelServer serve(ModelServer.Script script) {
        var server = new ModelServer(script);
        servers.add(server);
        return server;
    }

    /** Runs a quiz of so many questions, and reads its trials. */
    public Ran run(int size, String study, int exit) {
        project.quiz(size, study);
        return run(exit);
    }

    public Ran run(int exit) {
        String out = "run" + ++runs;
        Ran ran = project.run("--out", out).exits(exit);
        assertThat(ran.err()).doesNotContain("\tat ");
        try (Result result = project.open(out)) {
            trials = result.trials().stream().map(result::trial).toList();
        }
        return ran;
    }

    /** The folder of the last run. */
    public String lastResult() {
        return "run" + runs;
    }

    /** The message with which a study is refused before anything is run. */
    public String refusal(String study) {
        project.quiz(1, study);
        return project.run().exits(64).err();
    }

    /** The first trial's failure. */
    public Failure failure() {
        return trials.get(0).attempt().failure();
    }

    /** The product of the first trial's first goal. */
    public Product product() {
        return trials.get(0).attempt().observations().get(0).product();
    }

    public List<Call> calls() {
        return trials.stream().flatMap(trial -> trial.calls().stream()).toList();
    }

    public void assertChargedAtCeilings() {
        assertThat(calls()).isNotEmpty().allSatisfy(call -> {
            assertThat(call.usage().tokens()).isNull();
            assertThat(call.charged().tokens())
                    .isPositive()
                    .isEqualTo(call.admission().ceiling().tokens());
        });
    }

    public static String lab(String url, String more) {
        return "providers: {lab: {wire: openai, url: \"%s\"%s}}\n".formatted(url, more);
    }

    public static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
