package dev.study.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.api.Labels;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study label}: imports labels for a blind packet, or draws a sample of it to label. */
@Command(description = "Import labels for a grading's blind packet, or draw a random sample of it to label.")
final class LabelVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    GradingOption grading = new GradingOption();

    @Option(names = "--labels", paramLabel = "FILE", description = "Labels as JSON, or the sheet filled in.")
    @Nullable
    String file;

    @Option(names = "--labeler", paramLabel = "NAME", description = "Who filled in the sheet.")
    @Nullable
    String labeler;

    @Option(names = "--method", paramLabel = "human|model", description = "What filled in the sheet. Default: human.")
    @Nullable
    String method;

    @Option(names = "--sample", paramLabel = "N", description = "Draw N items at random, and write their sheet.")
    @Nullable
    Integer sample;

    @Option(names = "--seed", paramLabel = "S", description = "The sample's seed. Default: 0.")
    @Nullable
    Long seed;

    @Override
    public int run(CommandContext terminal) {
        if ((file == null) == (sample == null) || (file == null ? labeler != null || method != null : seed != null)) {
            throw StudyException.config("give either --labels FILE [--labeler NAME], or --sample N [--seed S]");
        }
        try (Result result = which.open(terminal)) {
            var labels = new Labels(result, grading.only(result));
            String path = result.path().toString();
            if (file != null) {
                Grading labelled = labels.add(terminal.path(file), labeler, method);
                terminal.document(GradeVerb.describe(result, labelled), "report", path, "--grading", labelled.id());
                return ExitCodes.DONE;
            }
            Labels.Drawn drawn = labels.sample(requireNonNull(sample), requireNonNullElse(seed, 0L));
            String sheet = drawn.sheet().toString();
            terminal.document(
                    GradeVerb.describe(result, drawn.grading())
                            .put("sheetPath", sheet)
                            .set("items", Json.of(drawn.items())),
                    "label",
                    path,
                    "--grading",
                    drawn.grading().id(),
                    "--labels",
                    sheet,
                    "--labeler",
                    "NAME");
            return ExitCodes.DONE;
        }
    }
}
