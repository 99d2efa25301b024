package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.evaluator.internal.delivery.WorkingCopy;
import dev.study.process.internal.Scratch;
import dev.study.process.internal.capture.Listing;
import dev.study.process.internal.sandbox.Conditions;
import dev.study.process.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Where a delivery's programs run: its frozen files or a working copy of them, and a scratch folder. */
final class Stage implements AutoCloseable {
    /** The same on every machine, so that facts name no folder of the host's. */
    static final Path DELIVERY = Path.of("/delivery");

    private static final Path TMP = Path.of("/tmp");

    private final Artifact artifact;
    private final Rig rig;
    private final Sandbox base;
    private @Nullable WorkingCopy copy;
    private @Nullable Scratch scratch;
    private volatile boolean workLost;

    Stage(Artifact artifact, Rig rig, Hidden hidden) {
        this.artifact = artifact;
        this.rig = rig;
        base = hidden.from(Sandbox.create().with(rig.toolchain()).with(rig.caps()));
    }

    /** The sandbox with nothing of the delivery in it. */
    Sandbox bare() {
        return base;
    }

    /** The copy that processes share, unless the delivery is read-only. */
    Optional<WorkingCopy> copy() throws IOException {
        if (copy == null && rig.isolatedCopy()) {
            copy = WorkingCopy.of(artifact, rig.derived());
        }
        return Optional.ofNullable(copy);
    }

    Sandbox showing(Optional<WorkingCopy> writable) {
        return writable.map(each -> base.write(each.root(), DELIVERY))
                .orElseGet(() -> base.read(artifact.root(), DELIVERY));
    }

    boolean hasFolder(Optional<WorkingCopy> writable, String cwd) throws IOException {
        Path root = writable.map(WorkingCopy::root).orElse(artifact.root()).toRealPath();
        return Listing.targetWithin(root.resolve(cwd), root)
                .filter(Files::isDirectory)
                .isPresent();
    }

    Sandbox forProcess() throws IOException {
        Sandbox sandbox = showing(copy()).write(scratch(), TMP);
        return rig.loopback() ? sandbox.loopback() : sandbox;
    }

    private Path scratch() throws IOException {
        if (scratch == null) {
            scratch = Scratch.create();
        }
        Path folder = scratch.work();
        folder.toFile().setReadable(true);
        folder.toFile().setExecutable(true);
        folder.toFile().setWritable(true);
        // Mount points are made anew at each start, which must not follow a link that the last program left there.
        for (String shown : base.conditions().readOnly()) {
            for (Path path : List.of(Path.of(shown), Path.of(shown).toRealPath())) {
                if (path.startsWith(TMP) && path.getNameCount() > 1) {
                    Disk.delete(folder.resolve(path.getName(1)));
                }
            }
        }
        Path home = folder.resolve("home");
        if (!Files.exists(home, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectory(home);
        }
        return folder;
    }

    void noteWorkLost() {
        workLost = true;
    }

    boolean workLost() {
        return workLost;
    }

    void clearScratch() {
        if (scratch != null) {
            scratch.close();
            scratch = null;
        }
    }

    ObjectNode conditions(Conditions applied) {
        ObjectNode conditions = Json.object().put("workspace", rig.workspace());
        conditions.set("derivedDirectories", Json.of(rig.derived()));
        return conditions.setAll((ObjectNode) Json.of(applied));
    }

    /** Whether a program is the delivery's to supply or to build, and not the machine's. */
    static boolean ownProgram(String word) {
        return word.startsWith("/")
                ? word.startsWith(DELIVERY + "/") || word.startsWith("/tmp/home/")
                : word.contains("/");
    }

    @Override
    public void close() {
        clearScratch();
        if (copy != null) {
            copy.close();
        }
    }
}
