package dev.study.cli;

import dev.study.api.Evaluated;
import dev.study.api.Judges;
import dev.study.api.Signatures;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study verify}: checks that a result or an evaluation has not changed since it was sealed. */
@Command(description = "Check that no byte of a result, of its gradings and judgings, or of an evaluation has changed.")
final class VerifyVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Option(
            names = "--expected",
            paramLabel = "SHA",
            description = "The seal id that it must have. This also catches a result that was forged and sealed again.")
    @Nullable
    String expected;

    @Option(names = "--key", paramLabel = "PEM", description = "The Ed25519 public key that must have signed it.")
    @Nullable
    String key;

    /** With a key, {@code gradings} are those that it signed and {@code unsigned} the others. */
    record Verified(
            String result,
            String path,
            String status,
            String seal,
            boolean signed,
            List<String> gradings,
            List<String> unsigned) {}

    @Override
    public int run(CommandContext terminal) {
        Path named = terminal.path(which.reference);
        return Evaluated.isAt(named) ? verifyEvaluation(named, terminal) : verifyResult(terminal);
    }

    private void requireSeal(Path path, String seal) {
        if (expected != null && !expected.strip().equalsIgnoreCase(seal)) {
            throw StudyException.custody(path + " has the seal " + seal + ", not the expected " + expected);
        }
    }

    private int verifyEvaluation(Path path, CommandContext terminal) {
        if (key != null) {
            throw StudyException.config("an evaluation has no signature\n  fix: check its seal with --expected");
        }
        Evaluated evaluated = Evaluated.open(path);
        requireSeal(path, evaluated.seal());
        terminal.document(Json.object()
                .put("path", path.toString())
                .put("status", "sealed")
                .put("seal", evaluated.seal())
                .put("retainedFrom", evaluated.retainedFrom())
                .put("judgment", evaluated.decision().judgment().toString()));
        return ExitCodes.DONE;
    }

    private int verifyResult(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            requireSeal(result.path(), result.seal());
            result.trials().forEach(result::trial); // reading a record is what refuses one that contradicts itself
            List<String> all = Grading.list(result);
            List<String> gradings = key == null ? all : Signatures.verify(result, terminal.path(key));
            Judges.verify(
                    result, all.stream().map(id -> Grading.open(result, id)).toList());
            List<String> unsigned =
                    all.stream().filter(id -> !gradings.contains(id)).toList();
            unsigned.forEach(id -> terminal.err().println("The signature does not cover the grading " + id));
            String path = result.path().toString();
            terminal.document(
                    new Verified(result.id(), path, "sealed", result.seal(), key != null, gradings, unsigned),
                    gradings.size() == 1
                            ? new String[] {"report", path, "--grading", gradings.get(0)}
                            : new String[] {"grade", path});
            return ExitCodes.DONE;
        }
    }
}
