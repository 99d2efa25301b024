package dev.study.cli;

import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.interchange.internal.ExternalImporter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** {@code study import}: makes a result from an Inspect log, or a study from a promptfoo configuration. */
@Command(description = "Make a result of an Inspect log, or a study of a promptfoo configuration.")
final class ImportVerb implements Verb {
    enum Tool {
        INSPECT,
        PROMPTFOO;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(index = "0", paramLabel = "TOOL", description = "inspect or promptfoo.")
    Tool tool = Tool.INSPECT;

    @Parameters(index = "1", paramLabel = "FILE", description = "The log (.eval or .json), or the configuration.")
    String file = "";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where to write. Default: study-results/ID for a result, and here for a study.")
    @Nullable
    String out;

    @Option(
            names = "--pass",
            paramLabel = "SCORER=MARK",
            description = "The least value of an Inspect scorer that passes.")
    Map<String, BigDecimal> passMarks = new LinkedHashMap<>();

    @Override
    public int run(CommandContext terminal) {
        if (tool == Tool.INSPECT) {
            inspect(terminal);
        } else {
            promptfoo(terminal);
        }
        return ExitCodes.DONE;
    }

    private void promptfoo(CommandContext terminal) {
        if (!passMarks.isEmpty()) {
            throw StudyException.config("--pass is for the scorers of an Inspect log\n  fix: remove it");
        }
        String folder = out == null ? "" : out;
        ExternalImporter.Declared declared = ExternalImporter.promptfoo(terminal.path(file), terminal.path(folder));
        List<String> files = declared.files().stream()
                .map(name -> Path.of(folder, name).toString())
                .toList();
        terminal.document(((ObjectNode) Json.of(declared)).set("files", Json.of(files)), "check", files.get(0));
    }

    private void inspect(CommandContext terminal) {
        ExternalImporter.Graded graded =
                ExternalImporter.inspect(terminal.path(file), id -> terminal.path(folder(id)), passMarks);
        ObjectNode document = Json.object()
                .put("result", folder(graded.id()))
                .put("id", graded.id())
                .put("seal", graded.seal())
                .put("grading", graded.grading())
                .put("trials", graded.trials());
        terminal.document(
                document.set("notes", Json.of(graded.notes())), "report", folder(graded.id()), "--format", "text");
    }

    private String folder(String id) {
        return out != null ? out : Results.FOLDER.resolve(id).toString();
    }
}
