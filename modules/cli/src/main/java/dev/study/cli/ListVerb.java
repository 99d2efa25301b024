package dev.study.cli;

import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code study list}: lists the stored results. */
@Command(description = "List the stored results, without verifying them.")
final class ListVerb implements Verb {
    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The folder to look in. Default: study-results.")
    String folder = Results.FOLDER.toString();

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    /** {@code status} is {@code sealed}, {@code interrupted} or {@code unreadable}. */
    record Entry(
            String result, String path, String status, String name, String created, List<String> arms, int trials) {}

    @Override
    public int run(CommandContext terminal) {
        List<Entry> entries = Results.list(terminal.path(folder)).stream()
                .map(ListVerb::entry)
                .sorted(Comparator.comparing(Entry::created))
                .toList();
        if (format.json()) {
            terminal.json(Map.of("results", entries));
        } else if (entries.isEmpty()) {
            terminal.out().println("There are no results in " + Text.line(folder) + ".");
        } else {
            for (Entry entry : entries) {
                terminal.out()
                        .println(Text.line(String.format(
                                Locale.ROOT,
                                "%-22s  %-11s  %s: %s, %s%s",
                                entry.result(),
                                entry.status(),
                                entry.name(),
                                String.join(" against ", entry.arms()),
                                Text.count(entry.trials(), "trial"),
                                entry.path().endsWith(entry.result()) ? "" : ", in " + entry.path())));
            }
        }
        return ExitCodes.DONE;
    }

    private static Entry entry(Path result) {
        try {
            Manifest manifest = Result.manifest(result);
            Manifest.Definition study = manifest.definition();
            return new Entry(
                    manifest.id(),
                    result.toString(),
                    ResultSeal.exists(new ResultFolder(result)) ? "sealed" : "interrupted",
                    study.name(),
                    manifest.created(),
                    study.arms().stream().map(Manifest.Arm::name).toList(),
                    study.schedule().size());
        } catch (StudyException unreadable) {
            return new Entry(
                    String.valueOf(result.getFileName()),
                    result.toString(),
                    "unreadable",
                    unreadable.getMessage(),
                    "",
                    List.of(),
                    0);
        }
    }
}
