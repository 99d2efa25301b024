package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.process.internal.sandbox.Caps;
import dev.study.process.internal.sandbox.Toolchain;
import dev.study.process.internal.services.Declared;
import dev.study.process.internal.services.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The conditions that a manifest sets for a delivery's programs.
 *
 * @param isolatedCopy whether they work in a copy that they may add to
 * @param derived the folders of that copy that they may rebuild
 * @param requires commands that must succeed in the sandbox before it has a delivery
 */
public record Rig(
        boolean isolatedCopy,
        List<String> derived,
        boolean loopback,
        Caps caps,
        List<List<String>> requires,
        Toolchain toolchain,
        Topology services) {

    /** Reads {@code execution}, {@code runtime} and {@code services}, and notes their mistakes. */
    public static Rig read(Node manifest, Map<String, String> environment) {
        Node execution =
                manifest.get("execution").only("workspace", "derivedDirectories", "network", "caps", "requires");
        boolean copy = execution
                .get("workspace")
                .choice("read-only", List.of("read-only", "isolated-copy"))
                .equals("isolated-copy");
        List<String> derived = new ArrayList<>();
        for (Node item : execution.get("derivedDirectories").items()) {
            derived.add(Declared.inside(item, "the delivery"));
            if (item.text("").matches("[./]*|.*\\*.*")) {
                item.problem(
                        Text.quote(item.text("")) + " is not one folder inside the delivery",
                        "name it, like target or web/dist");
            } else if (!copy) {
                item.problem("nothing can be rebuilt in a read-only delivery", "add workspace: isolated-copy");
            }
        }
        return new Rig(
                copy,
                derived,
                execution
                        .get("network")
                        .choice("none", List.of("none", "loopback-only"))
                        .equals("loopback-only"),
                caps(execution.get("caps")),
                execution.get("requires").items().stream()
                        .map(item -> Declared.argv(item.only("argv")))
                        .toList(),
                Toolchain.read(manifest.get("runtime"), environment),
                Topology.read(manifest.get("services")));
    }

    private static Caps caps(Node node) {
        node.only("memoryBytes", "processes", "fileBytes", "diskBytes", "outputBytes");
        Caps usual = Caps.DEFAULT;
        return new Caps(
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
