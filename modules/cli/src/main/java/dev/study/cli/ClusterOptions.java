package dev.study.cli;

import dev.study.api.Cluster;
import dev.study.api.Results;
import dev.study.core.Control;
import dev.study.grading.Grading;
import dev.study.temporal.Temporal;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments that name a cluster. Without them, none of Temporal's classes is loaded. */
final class ClusterOptions {
    @Option(
            names = "--temporal",
            paramLabel = "HOST:PORT",
            description = "The Temporal server of a cluster. Needs --store.")
    @Nullable
    String address;

    @Option(names = "--store", paramLabel = "DIR", description = "The folder that the cluster's machines share.")
    @Nullable
    String store;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "Temporal's namespace. Default: TEMPORAL_NAMESPACE, or default.")
    @Nullable
    String namespace;

    @Option(
            names = "--task-queue",
            paramLabel = "NAME",
            description = "Temporal's task queue. Default: TEMPORAL_TASK_QUEUE, or study.")
    @Nullable
    String queue;

    /** Runs {@code work} with the cluster, or with none if none is named. */
    <T> T using(CommandContext terminal, Function<Optional<Cluster>, T> work) {
        if (words().findAny().isEmpty()) {
            return work.apply(Optional.empty());
        }
        try (Temporal temporal = TemporalConnector.to(this, terminal)) {
            return work.apply(Optional.of(temporal.cluster()));
        }
    }

    static Results results(Results here, Optional<Cluster> workers, Control grading) {
        return workers.map(cluster -> here.on(cluster, grading)).orElse(here);
    }

    /** A grading on workers shows its progress, and Ctrl-C takes its batches back. */
    static Grading grade(
            CommandContext terminal, Results here, Optional<Cluster> workers, Function<Results, Grading> work) {
        return workers.isEmpty()
                ? work.apply(here)
                : ProgressLine.during(terminal, "Grading: ", control -> work.apply(results(here, workers, control)));
    }

    /** The same arguments, for a command to suggest. */
    Stream<String> words() {
        return Stream.of(
                        flag("--temporal", address),
                        flag("--store", store),
                        flag("--namespace", namespace),
                        flag("--task-queue", queue))
                .flatMap(Function.identity());
    }

    private static Stream<String> flag(String name, @Nullable String value) {
        return Stream.ofNullable(value).flatMap(given -> Stream.of(name, given));
    }
}
