package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.models.ollama.DaemonSettings;
import dev.study.models.ollama.InstalledOllama;
import dev.study.models.ollama.OllamaException;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code study pin}: prints the providers block that pins the installed Ollama and its models. */
@Command(description = "Print the providers block that makes a study own and pin the installed Ollama.")
final class PinVerb implements Verb {
    @Parameters(index = "0", paramLabel = "ollama", description = "What to pin.")
    String server = "";

    @Parameters(index = "1..*", paramLabel = "MODEL", description = "The models to pin. Default: all in the store.")
    List<String> models = new ArrayList<>();

    @Option(names = "--executable", paramLabel = "FILE", description = "Default: the ollama on PATH.")
    @Nullable
    String executable;

    @Option(names = "--store", paramLabel = "DIR", description = "Default: OLLAMA_MODELS, else ~/.ollama/models.")
    @Nullable
    String store;

    @Option(names = "--port", paramLabel = "N", description = "Default: the first free one from 11500.")
    @Nullable
    Integer port;

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        if (!server.equalsIgnoreCase("ollama")) {
            throw StudyException.config(
                    "Study pins only ollama, not " + Text.quote(server) + "\n  fix: study pin ollama [MODEL...]");
        }
        Map<String, Object> block;
        try {
            block = Map.of("providers", Map.of("local", settings(terminal).declaration()));
        } catch (OllamaException e) {
            throw e.code() == OllamaException.Code.INVALID
                    ? StudyException.config(e.getMessage())
                    : StudyException.fault(e.getMessage());
        }
        if (format.json()) {
            terminal.json(block);
        } else {
            var layout = DumpSettings.builder()
                    .setDefaultFlowStyle(FlowStyle.BLOCK)
                    .setSplitLines(false)
                    .build();
            terminal.out().print(new Dump(layout).dumpToString(block));
        }
        return ExitCodes.DONE;
    }

    private DaemonSettings settings(CommandContext terminal) {
        Map<String, String> environment = terminal.environment();
        Path file = executable != null
                ? terminal.path(executable)
                : InstalledOllama.executable(environment)
                        .orElseThrow(() -> StudyException.config(
                                "ollama is not on PATH\n  fix: install it, or name it with --executable"));
        Path folder = terminal.folder().resolve(store != null ? Path.of(store) : InstalledOllama.store(environment));
        DaemonSettings settings = InstalledOllama.pin(file, folder.toAbsolutePath(), models, environment);
        return settings.url(URI.create("http://127.0.0.1:" + (port != null ? port : InstalledOllama.freePort())));
    }
}
