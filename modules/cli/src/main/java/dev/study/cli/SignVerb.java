package dev.study.cli;

import dev.study.api.Signatures;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study sign}: signs a result's seal and its gradings. */
@Command(description = "Sign a result's seal and its gradings.")
final class SignVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Option(
            names = "--key",
            required = true,
            paramLabel = "PEM",
            description = "An Ed25519 private key, as from openssl genpkey -algorithm ed25519.")
    String key = "";

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    record Signed(String result, String path, String seal, List<String> gradings, String signature) {}

    @Override
    public int run(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            Path file = Signatures.sign(result, terminal.path(key));
            List<String> gradings = Grading.list(result);
            if (format.json()) {
                terminal.json(
                        new Signed(result.id(), result.path().toString(), result.seal(), gradings, file.toString()));
            } else {
                terminal.out()
                        .println(Text.line(
                                "Signed the seal and " + Text.count(gradings.size(), "grading") + ": " + file));
            }
            return ExitCodes.DONE;
        }
    }
}
