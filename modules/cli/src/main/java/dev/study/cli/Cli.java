package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.internal.io.StudyVersion;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;

/** Parses the arguments, runs a verb, and turns whatever goes wrong into one message and an exit code. */
@Command(
        name = "study",
        description = "Runs experiments on LLM agents whose results can be proved.",
        commandListHeading = "",
        footer = "%nStart with: study init")
final class Cli {
    private static final Map<String, Supplier<Verb>> VERBS = new LinkedHashMap<>();

    /** The heading that the help puts above a verb, for the first verb of each group. */
    private static final Map<String, String> HEADINGS = Map.of(
            "init",
            "Run a study",
            "list",
            "Read results",
            "execute",
            "Work step by step",
            "evaluate",
            "Judge delivered code",
            "verify",
            "Prove and share",
            "doctor",
            "Set up");

    static {
        VERBS.put("init", InitVerb::new);
        VERBS.put("check", CheckVerb::new);
        VERBS.put("run", RunVerb::new);
        VERBS.put("resume", ResumeVerb::new);
        VERBS.put("audit", AuditVerb::new);

        VERBS.put("list", ListVerb::new);
        VERBS.put("view", ViewVerb::new);
        VERBS.put("report", ReportVerb::new);
        VERBS.put("show", ShowVerb::new);
        VERBS.put("compare", CompareVerb::new);

        VERBS.put("execute", ExecuteVerb::new);
        VERBS.put("grade", GradeVerb::new);
        VERBS.put("judge", JudgeVerb::new);
        VERBS.put("label", LabelVerb::new);
        VERBS.put("prefer", PreferVerb::new);

        VERBS.put("evaluate", EvaluateVerb::new);
        VERBS.put("evaluation", EvaluationVerb::new);

        VERBS.put("verify", VerifyVerb::new);
        VERBS.put("sign", SignVerb::new);
        VERBS.put("freeze", FreezeVerb::new);
        VERBS.put("import", ImportVerb::new);
        VERBS.put("export", ExportVerb::new);

        VERBS.put("doctor", DoctorVerb::new);
        VERBS.put("pin", PinVerb::new);
        VERBS.put("worker", WorkerVerb::new);
        VERBS.put("schema", SchemaVerb::new);
        VERBS.put("completion", CompletionVerb::new);
    }

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    static int run(CommandContext terminal, String... arguments) {
        try {
            int exit = dispatch(terminal, arguments);
            if (terminal.out().checkError()) {
                throw StudyException.fault("cannot write to standard output");
            }
            return exit;
        } catch (StudyException e) {
            terminal.error(e);
            return ExitCodes.of(e);
        } catch (InvalidPathException e) {
            terminal.error(StudyException.config(Text.reason(e)));
            return ExitCodes.USAGE;
        } catch (OutOfMemoryError e) {
            terminal.error(new StudyException(
                    StudyException.Code.CAPACITY,
                    "out of memory\n  fix: give Java more, as with STUDY_JAVA_OPTIONS=-Xmx2g, or lower the concurrency or bounds.request.bytes",
                    e));
            return ExitCodes.FAILED;
        } catch (RuntimeException | StackOverflowError e) {
            terminal.error(StudyException.fault(Text.reason(e)));
            if (terminal.environment().containsKey("STUDY_DEBUG")) {
                e.printStackTrace(terminal.err());
            }
            return ExitCodes.FAILED;
        }
    }

    private static int dispatch(CommandContext terminal, String... arguments) {
        String first = arguments.length == 0 ? "" : arguments[0];
        if (first.equals("--version")) {
            terminal.out().println("study " + StudyVersion.get());
            return ExitCodes.DONE;
        }
        var command = new CommandLine(new Cli());
        // Reading a verb's options takes time, so only the one that was asked for is built.
        VERBS.forEach((name, verb) -> {
            if (name.equals(first) || first.equals("completion") || !VERBS.containsKey(first)) {
                command.addSubcommand(name, verb.get());
            }
        });
        command.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100);
        command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Cli::groupedVerbs);
        CommandLine chosen = named(command, arguments);
        if (arguments.length == 0
                || first.equals("help")
                || Stream.of(arguments).anyMatch(Set.of("--help", "-h")::contains)) {
            CommandLine asked = named(
                    command,
                    Stream.of(arguments)
                            .dropWhile(word -> !VERBS.containsKey(word))
                            .toArray(String[]::new));
            asked.usage(arguments.length == 0 ? terminal.err() : terminal.out(), CommandLine.Help.Ansi.OFF);
            return arguments.length == 0 ? ExitCodes.USAGE : ExitCodes.DONE;
        }
        if (!VERBS.containsKey(first)) {
            throw StudyException.config(
                    "there is no verb " + Text.quote(first) + "\n  fix: " + Node.suggest(first, VERBS.keySet()));
        }
        try {
            command.parseArgs(arguments);
        } catch (CommandLine.ParameterException e) {
            throw StudyException.config(e.getMessage() + "\n  fix: see study " + first + " --help");
        }
        return chosen.<Verb>getCommand().run(terminal);
    }

    private static String groupedVerbs(CommandLine.Help help) {
        // One table, so that the groups line up. A verb's own line is indented by two spaces.
        return Pattern.compile("(?m)^  (\\w+)").matcher(help.commandList()).replaceAll(verb -> {
            String heading = HEADINGS.get(verb.group(1));
            return heading == null ? "$0" : "%n%s:%n$0".formatted(heading);
        });
    }

    /** The verb, or the verb of a verb, that the first arguments name. */
    private static CommandLine named(CommandLine command, String... arguments) {
        CommandLine found = command;
        for (String word : arguments) {
            CommandLine inner = found.getSubcommands().get(word);
            if (inner == null) {
                break;
            }
            found = inner;
        }
        return found;
    }
}
