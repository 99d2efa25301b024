package dev.study.evaluator.internal.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliveryWorkingCopy;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.request.StepPaths;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.process.internal.sandbox.SandboxResource;
import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.process.internal.services.RunningServices;
import dev.study.process.internal.services.ServiceLink;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Answers requests on the channel {@code process} by running a command in the delivery's sandbox. */
final class ProcessProbe {
    private static final String TRIAL = """
            : >/tmp/trial && : >"$1/.study-trial" && rm -f "$1/.study-trial" || exit
            shift
            for tool; do command -v -- "$tool" >/dev/null || { printf %s "$tool"; exit; }; done
            """;

    private ProcessProbe() {}

    /** Tries the writes that programs may make, and looks for each tool where they will. */
    static void preflight(DeliverySandbox deliverySandbox, Collection<String> programs)
            throws IOException, ObservationRefusedException {
        List<String> argv = new ArrayList<>(
                List.of("/bin/sh", "-c", TRIAL, "sh", deliverySandbox.copy().isPresent() ? "." : "/tmp"));
        // What lies in the scratch folder may be built by an earlier step.
        programs.stream()
                .filter(word -> !DeliverySandbox.ownProgram(word) && !word.startsWith("/tmp/"))
                .forEach(argv::add);
        SandboxRunResult outcome = deliverySandbox.run(
                deliverySandbox.forProcess(),
                new LaunchSpec(argv, DeliverySandbox.DELIVERY, Map.of()),
                new byte[0],
                Duration.ofMinutes(2));
        deliverySandbox.clearScratch();
        if (!outcome.succeeded()) {
            throw new IOException("the sandbox's trial of writes and tools " + outcome.describe());
        }
        if (outcome.finished().stdout().length > 0) {
            throw ObservationRefusedException.missingTool(
                    new String(outcome.finished().stdout(), UTF_8));
        }
    }

    static ProbeResult run(
            DeliverySandbox deliverySandbox,
            DeliveryServices deliveryServices,
            StepFolders folders,
            ObservationRequest.Command request)
            throws IOException, ObservationRefusedException {
        List<String> linked = ServiceLink.serviceIds(request.links());
        for (String id : linked) {
            deliveryServices.use(id);
        }
        deliverySandbox.noteFolders(folders);
        RunningServices services = deliveryServices.services();
        Map<String, String> variables = services.addresses(request.links());
        variables.putAll(request.env());
        Sandbox sandbox = services.reaching(folders.showServicesIn(deliverySandbox.forProcess()), linked);
        ProbeResult seen = run(deliverySandbox, sandbox, variables, request);
        return linked.isEmpty() ? seen : deliveryServices.after(seen);
    }

    private static ProbeResult run(
            DeliverySandbox deliverySandbox,
            Sandbox sandbox,
            Map<String, String> variables,
            ObservationRequest.Command request)
            throws IOException, ObservationRefusedException {
        Optional<DeliveryWorkingCopy> copy = deliverySandbox.copy();
        ObjectNode conditions = deliverySandbox
                .commandConditions(sandbox)
                .put("timeout", request.timeout().millis());
        ObjectNode content = Json.object().set("argv", Json.of(request.argv()));
        content.put("cwd", request.cwd());
        if (!request.stdin().isEmpty()) {
            content.put("stdin", request.stdin());
        }
        content.putNull("exit").put("stdout", "").put("stderr", "");
        if (StepPaths.isIn(request.cwd(), StepPaths.SCRATCH)) {
            deliverySandbox.makeScratchFolder(request.cwd());
        } else if (!deliverySandbox.hasFolder(copy, request.cwd())) {
            return ProbeResult.of(
                    content.put(ProbeResult.UNMET, "the delivery has no folder " + Text.quote(request.cwd())),
                    conditions);
        }
        if (copy.isPresent()) {
            copy.get().mark();
        }
        String program = request.argv().get(0);
        SandboxRunResult outcome;
        try {
            outcome = deliverySandbox.run(
                    sandbox,
                    new LaunchSpec(request.argv(), DeliverySandbox.DELIVERY.resolve(request.cwd()), variables),
                    request.stdin().getBytes(UTF_8),
                    Duration.ofMillis(request.timeout().millis()));
        } catch (SandboxException e) {
            if (!e.missingProgram()) {
                throw e;
            }
            if (!DeliverySandbox.ownProgram(program)) {
                throw ObservationRefusedException.missingTool(program);
            }
            return ProbeResult.of(
                    content.put(ProbeResult.UNMET, "the delivery has no executable file " + Text.quote(program)),
                    conditions);
        }
        List<String> changed = copy.map(DeliveryWorkingCopy::changed).orElse(List.of());
        if (!changed.isEmpty() && copy.orElseThrow().undo()) {
            deliverySandbox.noteWorkLost();
        }
        ProbeResult.putText(content, "stdout", outcome.finished().stdout());
        ProbeResult.putText(content, "stderr", outcome.stderr());
        if (outcome.exited()) {
            content.put("exit", outcome.finished().exit());
            deliverySandbox
                    .missing(request.argv(), request.cwd(), outcome.finished().stderr())
                    .ifPresent(missing -> content.put(
                            missing.program() ? ObservedFact.MISSING_TOOL : ObservedFact.MISSING_LIBRARY,
                            missing.name()));
        } else {
            content.put("killed", true);
            if (outcome.cap().equals(Optional.of(SandboxResource.TIME))) {
                ProbeResult.putTimedOut(content, request.timeout());
            }
            content.put(
                    ProbeResult.UNMET,
                    Text.quote(program) + " "
                            + (outcome.cap().equals(Optional.of(SandboxResource.TIME))
                                    ? "did not end within " + request.timeout().millis() + " ms"
                                    : outcome.describe()));
        }
        return ProbeResult.of(content, conditions).voidedBy(changed);
    }
}
