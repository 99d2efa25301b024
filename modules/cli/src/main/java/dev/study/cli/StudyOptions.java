package dev.study.cli;

import static java.util.Objects.requireNonNullElse;

import dev.study.api.Study;
import dev.study.core.result.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say which study is meant. */
final class StudyOptions {
    private static final String USUAL = "study.yaml";

    @Parameters(
            paramLabel = "STUDY",
            arity = "0..1",
            description = "The study file, or its folder. Default: study.yaml. With --closure, its name.")
    @Nullable
    String file;

    @Option(names = "--closure", paramLabel = "DIR", description = "Use only this folder, which study freeze wrote.")
    @Nullable
    String closure;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "The profile to apply. Default: local, if there is one.")
    @Nullable
    String profile;

    @Option(names = "--limit", paramLabel = "N", description = "Take a seeded sample of N scenarios.")
    @Nullable
    Integer limit;

    @Option(
            names = "--until",
            paramLabel = "RULE",
            description = "Stop early, by the rule decided, best or gates. With none, run every trial.")
    @Nullable
    String until;

    @Option(
            names = "--model",
            paramLabel = "MODEL",
            description = "Use this model in the study's one model arm. Repeat it to compare models.")
    List<String> models = new ArrayList<>();

    @Option(names = "--arm", paramLabel = "NAME", description = "Take only this arm. It may be repeated.")
    List<String> arms = new ArrayList<>();

    Study study(CommandContext terminal) {
        Study study = source(terminal)
                .environment(terminal.environment())
                .models(models.toArray(String[]::new))
                .onlyArms(arms.toArray(String[]::new));
        study = profile == null ? study : study.profile(profile);
        study = until == null ? study : study.until(until);
        return limit == null ? study : study.limit(limit);
    }

    private Study source(CommandContext terminal) {
        if (closure == null) {
            return Study.from(terminal.path(requireNonNullElse(file, USUAL)));
        }
        return file == null
                ? Study.fromClosure(terminal.path(closure))
                : Study.fromClosure(terminal.path(closure), file);
    }

    /** The same arguments, for a command to suggest. */
    Stream<String> words() {
        return Stream.of(
                        Stream.ofNullable(closure == null ? requireNonNullElse(file, USUAL) : file),
                        Stream.ofNullable(closure).flatMap(folder -> Stream.of("--closure", folder)),
                        Stream.ofNullable(profile).flatMap(name -> Stream.of("--profile", name)),
                        Stream.ofNullable(limit).flatMap(size -> Stream.of("--limit", size.toString())),
                        Stream.ofNullable(until).flatMap(rule -> Stream.of("--until", rule)),
                        new Manifest.Selection(models, arms).words().stream())
                .flatMap(Function.identity());
    }
}
