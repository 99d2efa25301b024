package dev.study.cli;

import static java.util.Objects.requireNonNullElse;

import dev.study.api.Cluster;
import dev.study.api.Results;
import dev.study.api.Study;
import dev.study.core.Attempt;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.StudyFileReader;
import dev.study.core.internal.storage.RepeatedTrials;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Result;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
            description =
                    "Copy the trials that would be the same, and run only the rest, on a new budget. latest is this study's newest result.")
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
            description = "With false, a replay sends the requests that changed. Default: true.")
    @Nullable
    Boolean offline;

    Study study(CommandContext terminal, Optional<Cluster> workers) {
        Study study = which.study(terminal);
        study = workers.map(study::on).orElse(study);
        study = out == null ? study.under(terminal.folder().resolve(Results.FOLDER)) : study.out(terminal.path(out));
        study = expected == null ? study : study.expected(expected);
        study = concurrency == null ? study : study.concurrency(concurrency);
        study = reused(terminal).map(study::reuse).orElse(study);
        if (replay != null) {
            study = study.replay(terminal.result(replay), prefix(), requireNonNullElse(offline, true));
        } else if (prefix != null || offline != null) {
            throw StudyException.config("--prefix and --offline need --replay");
        }
        return study;
    }

    private Optional<Path> reused(CommandContext terminal) {
        if (reuse == null || !LatestResult.isMeant(reuse, terminal)) {
            return Optional.ofNullable(reuse).map(terminal::result);
        }
        Optional<Path> found = latest(terminal).find(terminal, result -> true);
        terminal.notice(found.map(result -> "Reusing " + result + ".")
                .orElse("This study has no earlier result, so every trial runs."));
        return found;
    }

    LatestResult latest(CommandContext terminal) {
        if (which.closure != null) {
            throw StudyException.config("latest needs a study file\n  fix: with --closure, name the result");
        }
        Path file = terminal.path(requireNonNullElse(which.file, ""));
        return LatestResult.of(
                StudyFileReader.read(file, which.profile, Json.object()),
                which.profile,
                out == null ? null : terminal.path(out));
    }

    /** Says so if the study's last result had trials that this one ran again. */
    void hintAtReuse(Result result, CommandContext terminal) {
        if (reuse != null || replay != null || which.closure != null) {
            return;
        }
        LatestResult.before(result)
                .find(terminal, earlier -> true)
                .filter(earlier -> RepeatedTrials.anyIn(new ResultFolder(earlier), keys(result)))
                .ifPresent(earlier -> terminal.notice("This run repeated trials of " + earlier
                        + ". With --reuse latest, unchanged trials are copied and not paid for again."));
    }

    private static Set<String> keys(Result result) {
        return result.trials().stream()
                .flatMap(trial -> result.attempt(trial).stream())
                .map(Attempt::key)
                .collect(Collectors.toSet());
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
