package dev.study.process.internal.sandbox;

import dev.study.process.internal.LaunchSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tool that a shell or a script's {@code #!} line needed, and the sandbox lacks. */
public final class MissingToolDetector {
    /** The status with which shells and {@code env} give up. */
    public static final int STATUS = 127;

    private static final String WRAPPERS = "env|time|timeout|nice|nohup|setsid|stdbuf|xargs";

    /** Any other path may be one that the tested code was to make. */
    private static final String TOOL = "((?:/(?:usr|opt|bin)/[\\w./+-]{0,200})?[\\w.+-]{1,80})";

    private static final Pattern COMPLAINT = Pattern.compile("(?m)^(?:/usr/bin/)?(?:" + WRAPPERS + "): "
            + "(?:failed to run command |failed to execute |cannot run )?[\u2018']?" + TOOL + "[\u2019']?: No such file"
            + "|: " + TOOL + ": (?:(?:command )?not found|(?<=: line \\d{1,9}: /.{1,300})No such file or directory)$");

    private static final Pattern SHELL = Pattern.compile("(.*/)?(ba|da|z)?sh");
    private static final Pattern BETWEEN_COMMANDS = Pattern.compile("[;|()`\\n]|(?<![<>])&");
    private static final Pattern BETWEEN_PIPELINES = Pattern.compile("[;\\n]|(?<![<>|])&");
    private static final Pattern FEEDS = Pattern.compile("[|`]|[$<]\\(|(?<![2>])>++(?!&| *+/dev/null)");
    private static final Pattern PIPED_GROUP = Pattern.compile("(\\)|; *}|\\bdone|\\bfi) *(2>&1 *)?\\|");

    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");
    private static final Pattern WRAPPER = Pattern.compile("(.*/)?(" + WRAPPERS + ")");

    /** A variable, a redirection, a shell's own word, or a wrapper's option or number. */
    private static final Pattern NO_PROGRAM = Pattern.compile(
            "(?s)\\w+=.*|\\d?[<>].*|-.*|\\d[\\d.]*[smh]?|[!{]|if|then|else|elif|do|while|until|exec|command|eval");

    /** The word after one of these is its value. */
    private static final Pattern TAKES_VALUE = Pattern.compile("\\d?[<>]+|-[uCsIo]|--(unset|chdir|signal)");

    private static final String CONFIRM = """
            tool=$1
            shift
            command -v -- "$tool" >/dev/null && exit 1
            for word; do
              [ "$word" = "$tool" ] && exit 0
              file=$(command -v -- "$word") && head -c 256 -- "$file" | head -n 1 | grep '^#!' | grep -qwF -- "$tool" && exit 0
            done
            exit 1
            """;

    private MissingToolDetector() {}

    /** Whether {@link #in} could find anything. */
    public static boolean complainedOf(String stderr) {
        return COMPLAINT.matcher(stderr).find();
    }

    /** The words of a command that name a program to start, and none of their arguments. */
    public static List<String> programsOf(List<String> command) {
        List<String> programs = new ArrayList<>();
        for (int i = 0; i < command.size(); i++) {
            String word = command.get(i);
            boolean value = i > 0 && TAKES_VALUE.matcher(command.get(i - 1)).matches();
            if (!value && !NO_PROGRAM.matcher(word).matches()) {
                programs.add(word);
                if (SHELL.matcher(word).matches()) {
                    programs.addAll(programsIn(script(command.subList(i, command.size()))));
                }
                if (!WRAPPER.matcher(word).matches()) {
                    break;
                }
            }
        }
        return programs;
    }

    /** Those whose output a shell passes on, and whose status it drops. After {@code ||} it can do without them. */
    public static List<String> feedersOf(List<String> command) {
        List<String> shell =
                command.stream().dropWhile(SHELL.asMatchPredicate().negate()).toList();
        return programsIn(script(shell)
                .flatMap(text ->
                        PIPED_GROUP.matcher(text).find() ? Stream.of(text) : BETWEEN_PIPELINES.splitAsStream(text))
                .filter(part -> FEEDS.matcher(part).find() && !part.contains("||")));
    }

    private static Stream<String> script(List<String> shell) {
        return shell.stream()
                .dropWhile(word -> !word.matches("-[a-z]*c[a-z]*"))
                .skip(1)
                .limit(1);
    }

    private static List<String> programsIn(Stream<String> scripts) {
        return scripts.flatMap(BETWEEN_COMMANDS::splitAsStream)
                .map(part -> WORD.matcher(part)
                        .results()
                        .map(word -> word.group().replaceAll("^([\"'])(.*)\\1$", "$2"))
                        .toList())
                .flatMap(words -> programsOf(words).stream())
                .toList();
    }

    /**
     * A program can print any complaint, so one counts only if the tool is really absent, and is one of the declared
     * {@code programs} or in the first line of one. What only the program's own code calls is its own slip.
     */
    public static Optional<String> in(Sandbox sandbox, Path folder, List<String> programs, String stderr)
            throws IOException {
        Optional<String> tool = COMPLAINT
                .matcher(stderr)
                .results()
                .map(found -> found.group(1) == null ? found.group(2) : found.group(1))
                .reduce((earlier, later) -> later);
        if (tool.isEmpty()) {
            return tool;
        }
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", CONFIRM, "sh", tool.get()));
        argv.addAll(programs);
        boolean confirmed = sandbox.run(new LaunchSpec(argv, folder, Map.of()), new byte[0], Duration.ofMinutes(1))
                .succeeded();
        return confirmed ? tool : Optional.empty();
    }
}
