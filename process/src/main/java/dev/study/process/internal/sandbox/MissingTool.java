package dev.study.process.internal.sandbox;

import dev.study.process.internal.Launch;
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
public final class MissingTool {
    /** The status with which shells and {@code env} give up. */
    public static final int STATUS = 127;

    private static final Pattern COMPLAINT =
            Pattern.compile("(?m)^/usr/bin/env: [\u2018']([\\w.+-]{1,80})[\u2019']: No such file"
                    + "|: ([\\w.+-]{1,80}): (?:command )?not found$");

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

    private MissingTool() {}

    /** Whether {@link #in} could find anything. */
    public static boolean complainedOf(String stderr) {
        return COMPLAINT.matcher(stderr).find();
    }

    /**
     * A program can print any complaint, so one counts only if the tool is really absent, and {@code declared} or the
     * first line of a script that it names asks for it. What only the program's own code calls is its own slip.
     */
    public static Optional<String> in(Sandbox sandbox, Path folder, List<String> declared, String stderr)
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
        declared.stream()
                .flatMap(word -> Stream.of(word.split("[\\s;&|()]+")))
                .distinct()
                .forEach(argv::add);
        boolean confirmed = sandbox.run(new Launch(argv, folder, Map.of()), new byte[0], Duration.ofMinutes(1))
                .succeeded();
        return confirmed ? tool : Optional.empty();
    }
}
