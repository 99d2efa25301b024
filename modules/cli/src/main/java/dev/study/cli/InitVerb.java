package dev.study.cli;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code study init}: writes a small study to start from. */
@Command(description = "Write a small study to start from. It runs as it is, with no key and no model.")
final class InitVerb implements Verb {
    private static final List<String> FILES = List.of("study.yaml", "questions.csv");

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "Where to write it. Default: here.")
    String folder = "";

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        List<String> files =
                FILES.stream().map(name -> Path.of(folder, name).toString()).toList();
        for (String file : files) {
            if (Files.exists(terminal.path(file), LinkOption.NOFOLLOW_LINKS)) {
                throw StudyException.config(
                        file + " already exists\n  fix: name another folder, as in study init my-study");
            }
        }
        for (String name : FILES) {
            try (InputStream sample = requireNonNull(InitVerb.class.getResourceAsStream("init/" + name))) {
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
                            + ShellQuoting.path(files.get(0))));
        }
        return ExitCodes.DONE;
    }
}
