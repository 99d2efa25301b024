package dev.study.cli.gateway;

import static dev.study.testkit.Endpoint.ALL_PROVIDERS;
import static dev.study.testkit.Endpoint.OPENAI_CHAT;
import static dev.study.testkit.Endpoint.providers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A gateway test that runs under a budget and with a key, and ends on checking that neither got away. */
abstract class UnderBudget {
    static final String KEY = "sk-the-real-key";
    static final int CAP = 100;
    static final int LIMIT = 2_000;
    static final String ASK = OPENAI_CHAT.ask(false).toString();

    private Project project;
    OpenTrials open;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new Project(folder);
        project.environment.put("LAB_KEY", KEY);
    }

    void start(int trials, String url) throws IOException {
        start(trials, url, "");
    }

    void start(int trials, String url, String requestBounds) throws IOException {
        String limits =
                "room: {output: %d}%nbounds: {goal: {tokens: %d}, request: {%s}}".formatted(CAP, LIMIT, requestBounds);
        open = new OpenTrials(project, trials, ALL_PROVIDERS, providers(url, ", keyEnv: LAB_KEY") + limits);
    }

    @AfterEach
    void nothingWasOverspentOrLeaked() throws Exception {
        Project.Ran ran = open.finish();
        assertThat(ran.out() + ran.err() + project.stored("result")).doesNotContain(KEY);
        try (Result result = project.open("result")) {
            assertThat(result.sealed()).isTrue();
            for (TrialId trial : result.trials()) {
                assertThat(result.trial(trial).calls().stream()
                                .mapToLong(call -> call.charged().tokens())
                                .sum())
                        .isLessThanOrEqualTo(LIMIT);
            }
        }
    }
}
