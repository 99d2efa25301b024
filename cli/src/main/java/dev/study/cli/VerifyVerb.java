package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Check that no byte of a result or of its gradings has changed.")
final class VerifyVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Option(
            names = "--expected",
            paramLabel = "SHA",
            description = "The seal id that it must have. This also catches a result that was forged and sealed again.")
    @Nullable
    String expected;

    record Verified(String result, String path, String status, String seal, List<String> gradings) {}

    @Override
    public int run(Terminal terminal) {
        try (Result result = which.open(terminal)) {
            if (expected != null && !expected.strip().equalsIgnoreCase(result.seal())) {
                throw StudyException.custody(
                        result.path() + " has the seal " + result.seal() + ", not the expected " + expected);
            }
            result.trials().forEach(result::trial); // reading a record is what refuses one that contradicts itself
            List<String> gradings = Grading.list(result);
            gradings.forEach(id -> Grading.open(result, id));
            String path = result.path().toString();
            terminal.document(
                    new Verified(result.id(), path, "sealed", result.seal(), gradings),
                    gradings.size() == 1 ? "report" : "grade",
                    path);
            return Exit.DONE;
        }
    }
}
