package dev.study.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * A running study whose program only tells its gateway address and waits, so that a test can play the agent. A real
 * agent cannot report a refusal, because it is killed when one latches.
 */
final class OpenTrials implements AutoCloseable {
    static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private static final String PROGRAM = """
            at=$1/$STUDY_TRIAL
            echo "$STUDY_GATEWAY" >"$at.new" && mv "$at.new" "$at"
            while [ -e "$at" ]; do sleep 0.02; done
            """;

    private final Project project;
    private final Path addresses;
    private final FutureTask<Project.Ran> run;

    /** {@code providers} is the arm's {@code provider}, and {@code rest} the study's other keys. */
    OpenTrials(Project project, int trials, String providers, String rest) throws IOException {
        this.project = project;
        addresses = Files.createTempDirectory(project.folder, "addresses");
        project.write("wait.sh", PROGRAM);
        project.quiz(
                trials,
                "concurrency: %d%narms: {a: {command: [sh, wait.sh, %s], provider: %s}}%n%s"
                        .formatted(trials, Json.string(addresses.toString()), providers, rest));
        run = new FutureTask<>(() -> project.run("--out", "result"));
        new Thread(run).start();
    }

    /** The gateway address of a trial, counted from 1, as soon as it is running a goal. */
    String address(int trial) throws IOException, InterruptedException, ExecutionException {
        while (!Files.exists(file(trial))) {
            if (run.isDone()) {
                throw new AssertionError("the study ended early: " + run.get().err());
            }
            Thread.sleep(5);
        }
        return Files.readString(file(trial)).strip();
    }

    HttpResponse<String> post(int trial, String path, String body) throws Exception {
        return post(address(trial) + path, body.getBytes(UTF_8));
    }

    static HttpResponse<String> post(String url, byte[] body, String... headers)
            throws IOException, InterruptedException {
        return HTTP.send(request(url, body, headers), HttpResponse.BodyHandlers.ofString());
    }

    static HttpRequest request(String url, byte[] body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofByteArray(body));
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    /** Lets a trial's program exit. */
    void endGoal(int trial) throws IOException {
        Files.deleteIfExists(file(trial));
    }

    Project.Ran finish() throws InterruptedException, ExecutionException, IOException {
        while (!run.isDone()) {
            try (Stream<Path> files = Files.list(addresses)) {
                for (Path file :
                        files.filter(file -> !file.toString().endsWith(".new")).toList()) {
                    Files.delete(file);
                }
            }
            Thread.sleep(5);
        }
        return run.get();
    }

    /** What was stored of a trial. It ends the study. */
    TrialRecord record(int trial) throws Exception {
        finish();
        try (Result result = project.open("result")) {
            return result.trial(result.trials().get(trial - 1));
        }
    }

    private Path file(int trial) {
        return addresses.resolve("r1-s" + trial + "-a1");
    }

    @Override
    public void close() throws ExecutionException, IOException {
        try {
            finish();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
