package dev.study.cli;

import dev.study.api.Study;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say which study is meant. */
final class StudyOptions {
    @Parameters(
            paramLabel = "STUDY",
            arity = "0..1",
            description = "The study file, or its folder. Default: study.yaml.")
    String file = "study.yaml";

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "The profile to apply. Default: local, if there is one.")
    @Nullable
    String profile;

    @Option(names = "--limit", paramLabel = "N", description = "Take a seeded sample of N scenarios.")
    @Nullable
    Integer limit;

    Study study(Terminal terminal) {
        Study study = Study.from(terminal.path(file)).environment(terminal.environment());
        study = profile == null ? study : study.profile(profile);
        return limit == null ? study : study.limit(limit);
    }

    /** The same arguments, for a command to suggest. */
    Stream<String> words() {
        return Stream.of(
                        Stream.of(file),
                        Stream.ofNullable(profile).flatMap(name -> Stream.of("--profile", name)),
                        Stream.ofNullable(limit).flatMap(size -> Stream.of("--limit", size.toString())))
                .flatMap(Function.identity());
    }
}
