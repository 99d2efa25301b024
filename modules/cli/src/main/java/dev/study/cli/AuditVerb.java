package dev.study.cli;

import dev.study.api.Audit;
import dev.study.api.Results;
import dev.study.api.Study;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.PrintStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study audit}: finds tasks that pass with no work, fail with a reference arm, or flip between repetitions. */
@Command(
        description =
                "Name the tasks that pass with no work, fail with a reference arm, or flip. Exits with 1 if any do.")
final class AuditVerb implements Verb {
    @Mixin
    StudyOptions which = new StudyOptions();

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Option(names = "--reference", paramLabel = "ARM", description = "An arm of the study that should pass every task.")
    @Nullable
    String reference;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new folder for the audit's trials. Default: study-results/<id>.")
    @Nullable
    String out;

    @Override
    public int run(CommandContext terminal) {
        Study study = out == null
                ? which.study(terminal).under(terminal.folder().resolve(Results.FOLDER))
                : which.study(terminal).out(terminal.path(out));
        Audit audit =
                ProgressLine.during(terminal, control -> study.control(control).audit(reference));
        if (format.json()) {
            terminal.json(audit);
        } else {
            print(audit, terminal.out());
        }
        return audit.clean() ? ExitCodes.DONE : ExitCodes.FAILED;
    }

    private void print(Audit audit, PrintStream to) {
        to.println("Audited " + Text.count(audit.tasks(), "task") + ", " + audit.repetitions() + " times each.");
        section("Pass with no work", audit.passWithNoWork(), to);
        if (audit.reference() != null) {
            section("Fail with the reference", audit.failWithReference(), to);
        }
        section("Flip between repetitions", audit.flip(), to);
        section("Could not be judged", audit.unknown(), to);
        if (!audit.verify().isEmpty()) {
            to.println("A snapshot cannot judge every task. The strictest modes that can, for the study's dataset:");
            to.println("  verify: " + Text.printable(Json.string(audit.verify())));
        }
        if (audit.reference() == null) {
            to.println("With --reference ARM it also finds tasks that nothing can pass.");
        }
        to.println("The trials are in " + Text.line(audit.result()));
    }

    private static void section(String heading, List<Audit.Task> tasks, PrintStream to) {
        to.println(heading + ": " + (tasks.isEmpty() ? "none" : tasks.size()));
        tasks.forEach(task -> to.println("  " + Text.line(task.id() + ": " + Text.shorten(task.reason(), 200))));
    }
}
