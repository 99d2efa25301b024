package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells what a sandbox lacks from what a delivery got wrong, for hidden tests and the evaluator alike. What is declared
 * under {@code requires} is tried beforehand. Anything else is missing if a run complains of it, the author named it,
 * and a sandbox with no delivery does not have it.
 */
public final class MissingPrerequisiteDetector {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int MOST_PROBES = 16;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\w./+-]+");
    private static final Set<String> WELL_KNOWN = wellKnown();

    /** A probe gets the name and the program that wants it, and succeeds if the name is there. */
    private enum Kind {
        // A path outside the system folders, or a file that a shell cannot open, may be the delivery's to make.
        PROGRAM(
                "^(?![\\w./-]*sh: [^/\\n]*: No such file)(?<by>[\\w./-]{1,200}): (?:(?:line )?\\d+: |failed to run command |failed to execute |cannot run )?"
                        + "[\u2018']?(?<name>(?:/(?:usr|opt|bin)/(?:[\\w./+-]{1,200}/)?)?[\\w+-]{1,80}[\\d.]{0,9})[\u2019']?"
                        + ": (?:(?:command )?not found|No such file or directory)$",
                "(.*/)?((ba|da|z)?sh|env|time|timeout|nice|nohup|setsid|stdbuf|xargs)",
                "command -v -- \"$1\""),
        SHARED(
                "^(?<by>(?:/[\\w./+-]{1,200}/)?[\\w+-][\\w.+-]{0,80}): error while loading shared libraries: (?<name>[\\w.+-]{1,80}): ",
                ".*",
                "! ldd \"$(command -v -- \"$2\")\" | grep -F -- \"$1 => not found\""),
        PYTHON("No module named '?(?<name>\\w{1,80})(?:'|$)", "(.*/)?(python[\\d.]*|pytest)", """
                program=$(command -v -- "${2:-python3}") || exit
                case $2 in *pytest) program=$(sed -n '1s/^#!//p' "$program") ;; esac
                exec $program -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "$1"
                """),
        NODE(
                "Cannot find (?:module|package) '(?<name>\\w[\\w.-]{0,80})['/]",
                "(.*/)?node",
                "exec \"${2:-node}\" -e 'require.resolve(process.argv[1])' \"$1\"");

        private final Pattern complaint;
        private final Pattern wantedBy;
        private final String probe;

        Kind(String complaint, String wantedBy, String probe) {
            this.complaint = Pattern.compile(complaint, Pattern.MULTILINE);
            this.wantedBy = Pattern.compile(wantedBy);
            this.probe = probe;
        }
    }

    /** A program, or else a library. */
    public record Missing(String name, boolean program) {}

    private record Probe(Kind kind, String name, String wantedBy) {}

    private MissingPrerequisiteDetector() {}

    private static Set<String> wellKnown() {
        try (InputStream in = requireNonNull(MissingPrerequisiteDetector.class.getResourceAsStream("well-known.txt"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" ")))
                    .flatMap(words -> words.stream().skip(1).map(name -> words.get(0) + " " + name))
                    .collect(Collectors.toUnmodifiableSet());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How the first of these commands that fails in a sandbox with no delivery does so. */
    public static Optional<String> unmet(Sandbox bare, List<List<String>> requires) throws IOException {
        for (List<String> argv : requires) {
            String shown = Text.quote(String.join(" ", argv));
            try {
                SandboxRunResult outcome = run(bare, argv);
                if (!outcome.succeeded()) {
                    return Optional.of(shown + " " + outcome.describe());
                }
            } catch (SandboxException e) {
                if (!e.missingProgram()) {
                    throw e;
                }
                return Optional.of(shown + " found no program " + Text.quote(argv.get(0)));
            }
        }
        return Optional.empty();
    }

    /** Whether {@link #missing} could find anything. */
    public static boolean complainedOf(String printed) {
        return Stream.of(Kind.values())
                .anyMatch(kind -> kind.complaint.matcher(printed).find());
    }

    /**
     * What a command lacked. Any program can print a complaint, so the author must have named the thing: a program in
     * the command, with the shell or wrapper that complains, and a well-known program or library anywhere.
     *
     * @param folder where the command ran, as the host sees it; a script there that it names adds its {@code #!} line
     * @param namedElsewhere whether the author's other texts ask for a name
     * @param delivered whether the delivery has or had a library of that name, which is then its own affair
     */
    public static Optional<Missing> missing(
            Sandbox bare,
            List<String> command,
            Path folder,
            Predicate<String> namedElsewhere,
            Predicate<String> delivered,
            String printed)
            throws IOException {
        if (!complainedOf(printed)) {
            return Optional.empty();
        }
        List<String> words = words(command, folder);
        List<Probe> tried = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            Predicate<String> wants = kind.wantedBy.asMatchPredicate();
            boolean imported = kind == Kind.PYTHON || kind == Kind.NODE;
            for (Matcher found = kind.complaint.matcher(printed); found.find(); ) {
                String name = found.group("name");
                String by = imported ? words.stream().filter(wants).findFirst().orElse("") : found.group("by");
                var probe = new Probe(kind, name, kind == Kind.PROGRAM ? "" : by);
                boolean inCommand = !imported
                        && wants.test(by)
                        && words.stream().anyMatch(word -> lastName(word).equals(lastName(by)))
                        && (kind == Kind.SHARED || words.contains(name));
                boolean wellKnown = WELL_KNOWN.contains(kind.name().toLowerCase(Locale.ROOT) + " " + name)
                        && !(imported && delivered.test(name))
                        && (words.contains(name) || namedElsewhere.test(name));
                if ((inCommand || wellKnown) && !tried.contains(probe) && tried.size() < MOST_PROBES) {
                    tried.add(probe);
                    if (!run(bare, List.of("/bin/sh", "-c", kind.probe, "sh", name, by))
                            .succeeded()) {
                        return Optional.of(new Missing(name, kind == Kind.PROGRAM));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static List<String> words(List<String> command, Path folder) throws IOException {
        List<String> words = new ArrayList<>(List.of(BETWEEN_WORDS.split(String.join(" ", command))));
        for (String word : List.copyOf(words)) {
            Optional<Path> script = FolderListing.targetWithin(folder.resolve(word), folder.toRealPath())
                    .filter(file -> Files.isRegularFile(file) && Files.isReadable(file));
            if (script.isPresent()) {
                try (InputStream in = Files.newInputStream(script.get())) {
                    new String(in.readNBytes(256), ISO_8859_1)
                            .lines()
                            .limit(1)
                            .filter(line -> line.startsWith("#!"))
                            .flatMap(BETWEEN_WORDS::splitAsStream)
                            .forEach(words::add);
                }
            }
        }
        return words;
    }

    private static String lastName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static SandboxRunResult run(Sandbox bare, List<String> argv) throws IOException {
        return bare.run(new LaunchSpec(argv, Path.of("/tmp"), Map.of()), new byte[0], PATIENCE);
    }
}
