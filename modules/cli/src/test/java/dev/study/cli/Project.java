package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.TestFolder;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A folder in which a test writes files and runs the command, as a user would. */
public final class Project extends TestFolder {
    public Project(Path folder) {
        super(folder);
    }

    /** What a command printed, and how it exited. */
    public record Ran(int exit, String out, String err) {
        public Ran exits(int expected) {
            assertThat(exit).as("exit code; stderr was:%n%s", err).isEqualTo(expected);
            return this;
        }

        public JsonNode json() {
            return Json.parse(out);
        }

        /** A report's counts for an arm: achieved, unsuccessful and unknown. */
        public List<Integer> counts(String arm) {
            JsonNode score = json().path("scores")
                    .valueStream()
                    .filter(row -> row.path("arm").asString().equals(arm))
                    .findFirst()
                    .orElseThrow();
            return Stream.of("achieved", "unsuccessful", "unknown")
                    .map(key -> score.path(key).asInt())
                    .toList();
        }

        /** A report's failed trials by cause, without the causes that none had. */
        public Map<String, Integer> faults() {
            return json().at("/operations/trials/faults")
                    .propertyStream()
                    .filter(fault -> fault.getValue().asInt() > 0)
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, fault -> fault.getValue().asInt()));
        }

        /** The sum of one column of a report's usage. */
        public long spent(String key) {
            return json().path("usage")
                    .valueStream()
                    .mapToLong(row -> row.path(key).asLong())
                    .sum();
        }
    }

    /** Writes study.yaml: questions Q0.. with answers A0.., and the given arms, providers and other keys. */
    public void quiz(int size, String rest) {
        write(
                "quiz.csv",
                "q,a\n"
                        + IntStream.range(0, size)
                                .mapToObj(i -> "Q" + i + ",A" + i + "\n")
                                .collect(Collectors.joining()));
        String input = rest.contains("goals:") || rest.contains("\ninput:") ? "" : "input: \"{{q}}\"\n";
        String criteria = rest.contains("criteria:") ? "" : "criteria: [{id: right, assertion: {equals: \"{{a}}\"}}]\n";
        write("study.yaml", "dataset: quiz.csv\n" + input + criteria + rest + "\n");
    }

    /** Runs study.yaml, with the report as JSON. */
    public Ran run(String... flags) {
        return study(Stream.concat(Stream.of("run", "study.yaml", "--format", "json"), Stream.of(flags))
                .toArray(String[]::new));
    }

    public Ran study(String... arguments) {
        return study(control -> {}, arguments);
    }

    /** {@code user} is handed the means to interrupt the run. */
    public Ran study(Consumer<Control> user, String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var terminal = new CommandContext(
                folder,
                environment,
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                false,
                (control, unused) -> {
                    user.accept(control);
                    return () -> {};
                });
        int exit = Cli.run(terminal, arguments);
        return new Ran(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** The command as a process of its own, for signals and limits that only a process has. */
    public ProcessBuilder process(String... arguments) {
        List<String> argv = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        argv.addAll(List.of(arguments));
        var builder = new ProcessBuilder(argv).directory(folder.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    public Result open(String result) {
        return Result.open(folder.resolve(result));
    }
}
