package dev.study.evaluator.internal.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.internal.delivery.WorkingCopy;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Sighting;
import dev.study.process.internal.Launch;
import dev.study.process.internal.sandbox.Cap;
import dev.study.process.internal.sandbox.MissingTool;
import dev.study.process.internal.sandbox.Outcome;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The channel {@code process}. */
final class ProcessProbe {
    private static final String TRIAL = """
            : >/tmp/trial && : >"$1/.study-trial" && rm -f "$1/.study-trial" || exit
            shift
            for tool; do command -v -- "$tool" >/dev/null || { printf %s "$tool"; exit; }; done
            """;

    private ProcessProbe() {}

    /** Tries the writes that programs may make, and looks for each tool where they will. */
    static void preflight(Stage stage, Collection<String> programs) throws IOException, Refusal {
        List<String> argv = new ArrayList<>(
                List.of("/bin/sh", "-c", TRIAL, "sh", stage.copy().isPresent() ? "." : "/tmp"));
        // What lies in the scratch folder may be built by an earlier step.
        programs.stream()
                .filter(word -> !Stage.ownProgram(word) && !word.startsWith("/tmp/"))
                .forEach(argv::add);
        Outcome outcome =
                stage.forProcess().run(new Launch(argv, Stage.DELIVERY, Map.of()), new byte[0], Duration.ofMinutes(2));
        stage.clearScratch();
        if (!outcome.succeeded()) {
            throw new IOException("the sandbox's trial of writes and tools " + outcome.describe());
        }
        if (outcome.finished().stdout().length > 0) {
            throw Refusal.missingTool(new String(outcome.finished().stdout(), UTF_8));
        }
    }

    static Sighting run(Stage stage, Request.Command request) throws IOException, Refusal {
        Sandbox sandbox = stage.forProcess();
        Optional<WorkingCopy> copy = stage.copy();
        ObjectNode conditions = stage.conditions(sandbox.conditions()).put("timeout", request.timeout());
        ObjectNode content = Json.object().set("argv", Json.of(request.argv()));
        content.put("cwd", request.cwd()).putNull("exit").put("stdout", "").put("stderr", "");
        if (!stage.hasFolder(copy, request.cwd())) {
            return Sighting.of(
                    content.put(Sighting.UNMET, "the delivery has no folder " + Text.quote(request.cwd())), conditions);
        }
        if (copy.isPresent()) {
            copy.get().mark();
        }
        String program = request.argv().get(0);
        Outcome outcome;
        try {
            outcome = sandbox.run(
                    new Launch(request.argv(), Stage.DELIVERY.resolve(request.cwd()), Map.of()),
                    request.stdin().getBytes(UTF_8),
                    Duration.ofMillis(request.timeout()));
        } catch (SandboxException e) {
            if (!e.missingProgram()) {
                throw e;
            }
            if (!Stage.ownProgram(program)) {
                throw Refusal.missingTool(program);
            }
            return Sighting.of(
                    content.put(Sighting.UNMET, "the delivery has no executable file " + Text.quote(program)),
                    conditions);
        }
        List<String> changed = copy.map(WorkingCopy::changed).orElse(List.of());
        if (!changed.isEmpty() && copy.orElseThrow().undo()) {
            stage.noteWorkLost();
        }
        Sighting.putText(content, "stdout", outcome.finished().stdout());
        Sighting.putText(content, "stderr", outcome.stderr());
        if (outcome.exited()) {
            content.put("exit", outcome.finished().exit());
            if (outcome.finished().exit() == MissingTool.STATUS && stage.hasFolder(copy, request.cwd())) {
                MissingTool.in(
                                stage.forProcess(),
                                Stage.DELIVERY.resolve(request.cwd()),
                                MissingTool.programsOf(request.argv()),
                                outcome.finished().stderr())
                        .ifPresent(tool -> content.put(Observed.MISSING_TOOL, tool));
            }
        } else {
            content.put("killed", true);
            content.put(
                    Sighting.UNMET,
                    Text.quote(program) + " "
                            + (outcome.cap().equals(Optional.of(Cap.TIME))
                                    ? "did not end within " + request.timeout() + " ms"
                                    : outcome.describe()));
        }
        return Sighting.of(content, conditions).voidedBy(changed);
    }
}
