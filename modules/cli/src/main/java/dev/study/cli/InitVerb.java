package dev.study.cli;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code study init}: writes a study to start from. */
@Command(description = "Write a study to start from. With no option it runs as it is, with no key and no model.")
final class InitVerb implements Verb {
    private static final String STUDY = "study.yaml";
    private static final List<String> BENCHMARKS =
            List.of("gsm8k", "math-500", "mmlu", "mmlu-pro", "arc", "bbh", "humaneval");
    private static final List<String> TEMPLATES = List.of("rag", "agent", "classifier", "judge", "models");

    /** Files to copy, from a folder among the resources. */
    private record Starter(String resources, List<String> files) {}

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "Where to write it. Default: here.")
    String folder = "";

    @Option(
            names = "--benchmark",
            paramLabel = "NAME",
            description = "A public benchmark: gsm8k, math-500, mmlu, mmlu-pro, arc, bbh or humaneval.")
    @Nullable
    String benchmark;

    @Option(
            names = "--template",
            paramLabel = "JOB",
            description = "A study for a job: rag, agent, classifier, judge or models (two models' stored outputs).")
    @Nullable
    String template;

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        Starter starter = starter();
        List<String> files = starter.files().stream()
                .map(name -> Path.of(folder, name).toString())
                .toList();
        for (String file : files) {
            if (Files.exists(terminal.path(file), LinkOption.NOFOLLOW_LINKS)) {
                throw StudyException.config(
                        file + " already exists\n  fix: name another folder, as in study init my-study");
            }
        }
        for (String name : starter.files()) {
            try (InputStream sample = requireNonNull(InitVerb.class.getResourceAsStream(starter.resources() + name))) {
                Files.copy(
                        sample,
                        Files.createDirectories(terminal.path(folder).toAbsolutePath())
                                .resolve(name));
            } catch (IOException e) {
                throw StudyException.fault("cannot write " + name + ": " + Text.reason(e));
            }
        }
        if (format.json()) {
            terminal.document(Map.of("files", files), "run", files.get(0));
        } else {
            terminal.out()
                    .println(Text.printable("Wrote " + String.join(" and ", files) + ".\nNext: study run "
                            + ShellQuoting.path(files.get(0)) + (benchmark == null ? "" : " --limit 20")));
        }
        return ExitCodes.DONE;
    }

    private Starter starter() {
        if (benchmark != null && template != null) {
            throw StudyException.config("both --benchmark and --template are given\n  fix: keep one");
        }
        if (benchmark != null) {
            return new Starter(resources("benchmark", benchmark, BENCHMARKS), List.of(STUDY));
        }
        return template != null
                ? new Starter(resources("template", template, TEMPLATES), List.of(STUDY, "data.csv"))
                : new Starter("init/", List.of(STUDY, "questions.csv"));
    }

    /** Letter case and punctuation do not count, so MATH500 and mmlu_pro are found. */
    private static String resources(String kind, String typed, List<String> known) {
        return known.stream()
                .filter(name -> name.replace("-", "").equalsIgnoreCase(typed.replaceAll("[-_ ]", "")))
                .map(name -> "init/" + name + "/")
                .findFirst()
                .orElseThrow(() -> StudyException.config(
                        "there is no " + kind + " " + Text.quote(typed) + "\n  fix: " + Node.suggest(typed, known)));
    }
}
