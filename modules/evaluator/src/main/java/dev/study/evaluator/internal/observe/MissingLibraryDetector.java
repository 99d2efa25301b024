package dev.study.evaluator.internal.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.spi.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Detects a failure that comes from a library that the sandbox lacks, so that it is not blamed on the delivery. A
 * delivery can print any complaint and import any name, so only what the manifest itself asks for counts, and only once
 * it has failed in a sandbox with no delivery.
 */
final class MissingLibraryDetector {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Any other name after {@code python -m} may be a module that the delivery should have brought. */
    private static final String TOOLS = "pytest|nose2|coverage|tox|nox|mypy|pylint|flake8|pyflakes|ruff|black|isort";

    private static final Pattern PYTHON_TOOL =
            Pattern.compile("(?:^| )((?:\\S*/)?python[\\d.]*)(?: -[A-Za-z]+){0,8} -m (" + TOOLS + ")(?= |$)");
    private static final Pattern LOADER = Pattern.compile("error while loading shared libraries: ([\\w.+-]{1,80}): ");
    private static final Pattern PROVIDES = Pattern.compile("\\b(pip[\\d.]*|uv|activate)\\b|(PATH|HOME)=");
    private static final List<String> SEARCH_PATHS = List.of("PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH");

    private static final String UNLINKED = """
            library=$1
            shift
            for word; do
              file=$(command -v -- "$word") && ldd "$file" 2>/dev/null | grep -qF -- "$library => not found" && exit 0
            done
            exit 1
            """;

    private final Sandbox bare;
    private final ExecutionSettings settings;

    /** Whether the manifest installs libraries or says where they lie, so that the delivery may have a hand in it. */
    private boolean provided;

    /** @param bare the sandbox with its runtime, and nothing of the delivery */
    MissingLibraryDetector(Sandbox bare, ExecutionSettings settings) {
        this.bare = settings.loopback() ? bare.loopback() : bare;
        this.settings = settings;
    }

    /** Runs the manifest's {@code requires}. */
    void preflight(List<ObservationRequest> declared) throws IOException, ObservationRefusedException {
        provided = SEARCH_PATHS.stream().anyMatch(settings.toolchain().environment()::containsKey)
                || declared.stream()
                        .anyMatch(request -> request instanceof ObservationRequest.Command command
                                && PROVIDES.matcher(String.join(" ", command.argv()))
                                        .find());
        for (List<String> argv : settings.requires()) {
            SandboxRunResult outcome;
            try {
                outcome = run(argv);
            } catch (SandboxException e) {
                if (e.missingProgram()) {
                    throw ObservationRefusedException.missingTool(argv.get(0));
                }
                throw e;
            }
            if (!outcome.succeeded()) {
                throw new ObservationRefusedException(
                        ObservationRefusedException.Code.MISSING_TOOL,
                        "the sandbox lacks what the manifest requires: " + Text.quote(String.join(" ", argv)) + " "
                                + outcome.describe());
            }
        }
    }

    /** Throws if a declared command complained of a library that it asked for itself, and that is really absent. */
    void requirePresent(ObservationRequest.Command command, String stderr)
            throws IOException, ObservationRefusedException {
        List<String> words = command.argv().stream()
                .flatMap(word -> Stream.of(word.split("[\\s;&|()]+")))
                .filter(word -> !word.isEmpty())
                .toList();
        Optional<String> absent = provided ? Optional.empty() : sharedLibrary(words, stderr);
        absent = provided || absent.isPresent() ? absent : pythonTool(words, stderr);
        if (absent.isPresent()) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.MISSING_TOOL,
                    "the sandbox has no library " + Text.quote(absent.get())
                            + "; install it, or show its folder under runtime.readPaths");
        }
    }

    private Optional<String> sharedLibrary(List<String> words, String stderr) throws IOException {
        Matcher complaint = LOADER.matcher(stderr);
        if (!complaint.find()) {
            return Optional.empty();
        }
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", UNLINKED, "sh", complaint.group(1)));
        words.stream()
                .filter(word -> !DeliverySandbox.ownProgram(word))
                .distinct()
                .forEach(argv::add);
        return run(argv).succeeded() ? Optional.of(complaint.group(1)) : Optional.empty();
    }

    private Optional<String> pythonTool(List<String> words, String stderr) throws IOException {
        for (MatchResult asked :
                PYTHON_TOOL.matcher(String.join(" ", words)).results().toList()) {
            String complaint = "No module named " + asked.group(2);
            if (stderr.contains(complaint) && !DeliverySandbox.ownProgram(asked.group(1))) {
                SandboxRunResult alone =
                        run(List.of("/usr/bin/env", asked.group(1), "-m", asked.group(2), "--version"));
                if (new String(alone.stderr(), UTF_8).contains(complaint)) {
                    return Optional.of(asked.group(2));
                }
            }
        }
        return Optional.empty();
    }

    private SandboxRunResult run(List<String> argv) throws IOException {
        return bare.run(new LaunchSpec(argv, Path.of("/tmp"), Map.of()), new byte[0], PATIENCE);
    }
}
