package dev.study.interchange.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.interchange.internal.logs.InspectImport;
import dev.study.interchange.internal.promptfoo.PromptfooTranslation;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.internal.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Imports Inspect logs as results, and promptfoo configurations as studies. */
public final class ExternalImporter {
    private ExternalImporter() {}

    /** A sealed and graded result. {@code notes} say what stays unknown in it, and why. */
    public record Graded(Path result, String id, String seal, String grading, int trials, List<String> notes) {}

    /**
     * Makes a result of an Inspect log.
     *
     * @param place gives the result's folder for its id
     * @param passMarks by scorer, the least value that achieves it
     */
    public static Graded inspect(Path log, Function<String, Path> place, Map<String, BigDecimal> passMarks) {
        passMarks.forEach((scorer, mark) -> {
            if (mark.signum() < 0) {
                throw StudyException.config("the pass mark of " + Text.quote(scorer) + " cannot be below 0");
            }
        });
        InspectImport.ImportOutcome sealed = InspectImport.of(log, place, passMarks);
        try (Result result = Result.open(sealed.result())) {
            Grading grading = new Results(Map.of()).grade(result);
            return new Graded(
                    result.path(),
                    result.id(),
                    result.seal(),
                    grading.id(),
                    result.trials().size(),
                    sealed.notes());
        }
    }

    /**
     * A study file, with its dataset beside it.
     *
     * @param notCarried the parts of the configuration that are left out
     * @param different the parts that do not mean quite the same in Study
     */
    public record Declared(
            List<String> files, int arms, int scenarios, List<String> notCarried, List<String> different) {}

    /** Writes a study into {@code folder} from a promptfoo configuration. No file is overwritten. */
    public static Declared promptfoo(Path config, Path folder) {
        List<String> names = List.of("study.yaml", PromptfooTranslation.DATASET);
        for (String name : names) {
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                throw StudyException.config(
                        folder.resolve(name) + " already exists\n  fix: name another folder with --out");
            }
        }
        // The dataset is written aside, so that a refusal leaves nothing behind.
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Path dataset = scratch.work().resolve(PromptfooTranslation.DATASET);
            PromptfooTranslation translation = translate(config, dataset);
            Files.createDirectories(folder.toAbsolutePath());
            Files.move(dataset, folder.resolve(names.get(1)));
            Files.write(
                    folder.resolve(names.get(0)), translation.study().getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
            return new Declared(
                    names, translation.arms(), translation.scenarios(), translation.lost(), translation.changed());
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.fault("cannot write the study: " + Text.reason(e));
        }
    }

    private static PromptfooTranslation translate(Path config, Path dataset) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(dataset))) {
            return PromptfooTranslation.of(config, row -> {
                try {
                    out.write((row + "\n").getBytes(UTF_8));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
