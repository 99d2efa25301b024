package dev.study.cli;

import dev.study.api.Results;
import dev.study.api.interchange.Imports;
import dev.study.core.internal.io.Json;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Make a result of an Inspect log.")
final class ImportVerb implements Verb {
    enum Tool {
        INSPECT
    }

    @Parameters(index = "0", paramLabel = "TOOL", description = "inspect.")
    Tool tool = Tool.INSPECT;

    @Parameters(index = "1", paramLabel = "FILE", description = "The log (.eval or .json).")
    String file = "";

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write. Default: study-results/ID.")
    @Nullable
    String out;

    @Option(
            names = "--pass",
            paramLabel = "SCORER=MARK",
            description = "The least value of an Inspect scorer that passes.")
    Map<String, BigDecimal> passMarks = new LinkedHashMap<>();

    @Override
    public int run(Terminal terminal) {
        inspect(terminal);
        return Exit.DONE;
    }

    private void inspect(Terminal terminal) {
        Imports.Graded graded = Imports.inspect(terminal.path(file), id -> terminal.path(folder(id)), passMarks);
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
