package dev.study.cli;

import static java.util.Objects.requireNonNullElse;

import dev.study.api.Cluster;
import dev.study.api.Results;
import dev.study.api.Study;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The arguments that {@code execute} and {@code run} share. */
final class ExecuteOptions {
    @Mixin
    StudyOptions which = new StudyOptions();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new folder for the result. Default: study-results/<id>.")
    @Nullable
    String out;

    @Option(names = "--expected", paramLabel = "SHA", description = "Run only if the study has this fingerprint.")
    @Nullable
    String expected;

    @Option(names = "--concurrency", paramLabel = "N", description = "Trials at once.")
    @Nullable
    Integer concurrency;

    @Option(
            names = "--reuse",
            paramLabel = "RESULT",
            description = "Copy the trials that would be the same, and run only the rest, on a new budget.")
    @Nullable
    String reuse;

    @Option(
            names = "--replay",
            paramLabel = "RESULT",
            description = "Answer model requests from that result's recording.")
    @Nullable
    String replay;

    @Option(
            names = "--prefix",
            paramLabel = "JSON",
            description = "Exchanges to replay before going live, such as '{\"r1-s1-a1\": 3}'.")
    @Nullable
    String prefix;

    @Option(
            names = "--offline",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Whether a replay may open no connection. Default: true.")
    @Nullable
    Boolean offline;

    Study study(CommandContext terminal, Optional<Cluster> workers) {
        Study study = which.study(terminal);
        study = workers.map(study::on).orElse(study);
        study = out == null ? study.under(terminal.folder().resolve(Results.FOLDER)) : study.out(terminal.path(out));
        study = expected == null ? study : study.expected(expected);
        study = concurrency == null ? study : study.concurrency(concurrency);
        study = reuse == null ? study : study.reuse(terminal.result(reuse));
        if (replay != null) {
            study = study.replay(terminal.result(replay), prefix(), requireNonNullElse(offline, true));
        } else if (prefix != null || offline != null) {
            throw StudyException.config("--prefix and --offline need --replay");
        }
        return study;
    }

    private Map<String, Integer> prefix() {
        JsonNode given = Json.parseOrMissing(requireNonNullElse(prefix, "{}"));
        if (!given.isObject() || !given.valueStream().allMatch(JsonNode::isInt)) {
            throw StudyException.config("--prefix is a JSON object of trials and counts, such as '{\"r1-s1-a1\": 3}'");
        }
        return given.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, trial -> trial.getValue().intValue()));
    }
}
