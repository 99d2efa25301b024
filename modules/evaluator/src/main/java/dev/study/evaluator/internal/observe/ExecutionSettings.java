package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.prepare.PrepareStep;
import dev.study.process.internal.container.ContainerSandbox;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.process.internal.sandbox.SandboxResourceLimits;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.process.internal.services.ServiceTopology;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings under which a delivery's programs run: a manifest's {@code execution}, {@code prepare},
 * {@code runtime} and {@code services}.
 *
 * @param isolatedCopy whether they work in a copy that they may add to
 * @param derived the files and folders of that copy that they may change
 * @param container what runs its commands in place of the sandbox
 * @param requires commands that must succeed in the sandbox before it has a delivery
 */
public record ExecutionSettings(
        boolean isolatedCopy,
        List<String> derived,
        boolean loopback,
        SandboxResourceLimits caps,
        List<List<String>> requires,
        List<PrepareStep> prepare,
        SandboxToolchain toolchain,
        ServiceTopology services,
        Optional<ContainerSandbox> container) {

    /** Reads {@code execution}, {@code runtime} and {@code services}, and notes their mistakes. */
    public static ExecutionSettings read(Node manifest, Map<String, String> environment) {
        Node execution =
                manifest.get("execution").only("workspace", "derivedDirectories", "network", "caps", "requires");
        boolean copy = execution
                .get("workspace")
                .choice("isolated-copy", List.of("read-only", "isolated-copy"))
                .equals("isolated-copy");
        List<String> derived = new ArrayList<>();
        for (Node item : execution.get("derivedDirectories").items()) {
            derived.add(ServiceValueReader.inside(item, "the delivery"));
            if (item.text("").matches("[./]*|.*\\*.*")) {
                item.problem(
                        Text.quote(item.text("")) + " is not one file or folder inside the delivery",
                        "name it, like target or data/app.db");
            } else if (!copy) {
                item.problem("nothing can be rebuilt in a read-only delivery", "remove workspace: read-only");
            }
        }
        List<PrepareStep> prepare = PrepareStep.read(manifest.get("prepare"));
        if (!copy && !prepare.isEmpty()) {
            manifest.get("prepare")
                    .problem("nothing can be prepared in a read-only delivery", "remove workspace: read-only");
        }
        return new ExecutionSettings(
                copy,
                derived,
                execution
                        .get("network")
                        .choice("loopback-only", List.of("none", "loopback-only"))
                        .equals("loopback-only"),
                caps(execution.get("caps")),
                ServiceValueReader.commands(execution.get("requires")),
                prepare,
                SandboxToolchain.read(manifest.get("runtime"), environment),
                ServiceTopology.read(manifest.get("services")),
                ContainerSandbox.declaredIn(manifest, environment).flatMap(declared -> ready(declared, manifest)));
    }

    private static Optional<ContainerSandbox> ready(DeclaredContainer declared, Node manifest) {
        Node caps = manifest.get("execution").get("caps");
        if (caps.present()) {
            caps.problem("\"caps\" needs the sandbox, and this manifest has a container", "keep one");
        }
        declared.templates()
                .forEach(template ->
                        template.source().problem("a manifest has no row to fill this in", "write the value"));
        try {
            return declared.usable() && declared.templates().isEmpty()
                    ? Optional.of(ContainerSandbox.of(declared, field -> Json.object()))
                    : Optional.empty();
        } catch (IOException e) {
            declared.noteUnready("the image", e);
            return Optional.empty();
        }
    }

    private static SandboxResourceLimits caps(Node node) {
        node.only("memoryBytes", "processes", "fileBytes", "diskBytes", "outputBytes");
        SandboxResourceLimits usual = SandboxResourceLimits.DEFAULT;
        return new SandboxResourceLimits(
                node.get("memoryBytes").count(1 << 20, 1L << 40, usual.memoryBytes()),
                (int) node.get("processes").count(1, 100_000, usual.processes()),
                node.get("fileBytes").count(1, 1L << 40, usual.fileBytes()),
                node.get("diskBytes").count(1 << 16, 1L << 40, usual.diskBytes()),
                node.get("outputBytes").count(1, 64 << 20, usual.outputBytes()));
    }

    public String workspace() {
        return isolatedCopy ? "isolated-copy" : "read-only";
    }
}
