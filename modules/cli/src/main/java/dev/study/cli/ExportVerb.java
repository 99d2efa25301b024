package dev.study.cli;

import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.interchange.internal.ResultExporter;
import java.nio.file.Path;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code study export}: writes a graded result as Inspect logs, ATIF trajectories or JSON lines. */
@Command(description = "Write a graded result as Inspect logs, ATIF trajectories or JSON lines.")
final class ExportVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    GradingOption grading = new GradingOption();

    @Option(names = "--out", paramLabel = "DIR", description = "A new folder. Default: study-exports/ID.")
    @Nullable
    String out;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "inspect, atif or jsonl. Default: inspect and atif.")
    ResultExporter.@Nullable Format format;

    @Override
    public int run(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            String name = out != null ? out : "study-exports/" + result.id().replaceAll("[^\\w-]", "-");
            Path folder = terminal.path(name);
            ResultExporter.Written written = ResultExporter.write(
                    result,
                    grading.open(result),
                    folder,
                    format == null
                            ? EnumSet.of(ResultExporter.Format.INSPECT, ResultExporter.Format.ATIF)
                            : EnumSet.of(format));
            ObjectNode document = Json.object().put("folder", name);
            ArrayNode logs = document.putArray("logs");
            written.logs()
                    .forEach(log -> logs.add(
                            Path.of(name).resolve(folder.relativize(log)).toString()));
            terminal.document(document.put("trajectories", written.trajectories()));
            return ExitCodes.DONE;
        }
    }
}
