package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.delivery.DeliveryWorkingCopy;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.request.StepPaths;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.container.ContainerImage;
import dev.study.process.internal.container.ContainerSandbox;
import dev.study.process.internal.sandbox.MissingPrerequisiteDetector;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxDescription;
import dev.study.process.internal.sandbox.SandboxRunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the sandbox in which a delivery's programs run, from its frozen files or a working copy of them, and a scratch
 * folder.
 */
final class DeliverySandbox implements AutoCloseable {
    /** The same on every machine, so that facts name no folder of the host's. */
    static final Path DELIVERY = Path.of("/delivery");

    private static final Path TMP = Path.of("/tmp");

    private final DeliverySnapshot artifact;
    private final ExecutionSettings settings;
    private final List<ScratchFolder> serviceScratch = new ArrayList<>();
    private Sandbox base;
    private Optional<ContainerSandbox> container;
    private @Nullable Path preparedTmp;
    private @Nullable DeliveryWorkingCopy copy;
    private @Nullable ScratchFolder scratch;
    private volatile boolean workLost;

    DeliverySandbox(DeliverySnapshot artifact, ExecutionSettings settings, HiddenPaths hidden) {
        this.artifact = artifact;
        this.settings = settings;
        base = hidden.hideIn(Sandbox.create().with(settings.toolchain()).with(settings.caps()));
        container = settings.container();
    }

    /** From now on each program starts with a copy of this {@code /tmp}, and with this {@code PATH}. */
    void startFrom(Path tmp, String path) {
        preparedTmp = tmp;
        base = base.searching(path);
    }

    Optional<ContainerSandbox> container() {
        return container;
    }

    void useImage(ContainerImage image) {
        container = container.map(before ->
                new ContainerSandbox(before.engine(), before.settings().withImage(image)));
    }

    /** The sandbox with nothing of the delivery in it. */
    Sandbox bare() {
        return settings.loopback() ? base.loopback() : base;
    }

    /** What a command that printed this lacked, if the machine was to supply it. */
    Optional<MissingPrerequisiteDetector.Missing> missing(List<String> argv, String cwd, String stderr)
            throws IOException {
        if (settings.container().isPresent()) {
            return Optional.empty();
        }
        Path folder = artifact.root().resolve(StepPaths.isIn(cwd, StepPaths.SCRATCH) ? "" : cwd);
        return MissingPrerequisiteDetector.missing(
                bare(),
                argv,
                Files.isDirectory(folder) ? folder : artifact.root(),
                name -> false,
                name -> Files.exists(folder.resolve(name)) || Files.exists(folder.resolve(name + ".py")),
                stderr);
    }

    /** The copy that processes share, unless the delivery is read-only. */
    Optional<DeliveryWorkingCopy> copy() throws IOException {
        if (copy == null && settings.isolatedCopy()) {
            copy = DeliveryWorkingCopy.of(artifact, settings.derived());
        }
        return Optional.ofNullable(copy);
    }

    /** For one start of a service. */
    Sandbox showing(Optional<DeliveryWorkingCopy> writable) throws IOException {
        if (preparedTmp == null) {
            return withDelivery(writable);
        }
        ScratchFolder own = newScratch();
        serviceScratch.add(own);
        return withDelivery(writable).write(readied(own.work()), TMP);
    }

    /** For a command whose {@code /tmp} is the caller's. */
    Sandbox writingIn(Path tmp) throws IOException {
        Sandbox sandbox = withDelivery(copy()).write(readied(tmp), TMP);
        return settings.loopback() ? sandbox.loopback() : sandbox;
    }

    private Sandbox withDelivery(Optional<DeliveryWorkingCopy> writable) {
        return writable.map(each -> base.write(each.root(), DELIVERY))
                .orElseGet(() -> base.read(artifact.root(), DELIVERY));
    }

    boolean hasFolder(Optional<DeliveryWorkingCopy> writable, String cwd) throws IOException {
        Path root =
                writable.map(DeliveryWorkingCopy::root).orElse(artifact.root()).toRealPath();
        return FolderListing.targetWithin(root.resolve(cwd), root)
                .filter(Files::isDirectory)
                .isPresent();
    }

    /** Notes where a process that is about to run can write. */
    void noteFolders(StepFolders folders) throws IOException {
        folders.used(StepPaths.SCRATCH, scratch());
        copy().ifPresent(each -> folders.used(StepFolders.DELIVERY, each.root()));
    }

    /** No program runs meanwhile. Whatever an earlier one left in the way, such as a link, is removed. */
    void makeScratchFolder(String path) throws IOException {
        Path folder = readied(scratch());
        for (Path name : Path.of(StepPaths.belowRoot(path))) {
            folder = folder.resolve(name);
            if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                Files.deleteIfExists(folder);
                Files.createDirectory(folder);
            }
        }
    }

    Sandbox forProcess() throws IOException {
        return writingIn(scratch());
    }

    private Path scratch() throws IOException {
        if (scratch == null) {
            scratch = newScratch();
        }
        return scratch.work();
    }

    /** Runs a command with a sandbox's mounts: in the manifest's container, if it has one. */
    SandboxRunResult run(Sandbox sandbox, LaunchSpec launch, byte[] input, Duration time) throws IOException {
        return container.isPresent()
                ? container.get().run(sandbox, launch, input, time)
                : sandbox.run(launch, input, time);
    }

    /** The first of the manifest's requirements that fails, and how. */
    Optional<String> unmetRequirement() throws IOException {
        return settings.container().isPresent()
                ? settings.container().get().unmet(settings.requires())
                : MissingPrerequisiteDetector.unmet(bare(), settings.requires());
    }

    ObjectNode commandConditions(Sandbox sandbox) {
        return settings.container()
                .map(container -> conditions(container.conditions(sandbox))
                        .put("image", container.settings().image().digest()))
                .orElseGet(() -> conditions(sandbox.conditions()));
    }

    private ScratchFolder newScratch() throws IOException {
        ScratchFolder made = ScratchFolder.create();
        if (preparedTmp != null) {
            DeliveryWorkingCopy.copyAll(preparedTmp, made.work());
        }
        return made;
    }

    private Path readied(Path folder) throws IOException {
        folder.toFile().setReadable(true);
        folder.toFile().setExecutable(true);
        folder.toFile().setWritable(true);
        // Mount points are made anew at each start, which must not follow a link that the last program left there.
        for (String shown : base.conditions().readOnly()) {
            for (Path path : List.of(Path.of(shown), Path.of(shown).toRealPath())) {
                if (path.startsWith(TMP) && path.getNameCount() > 1) {
                    DurableFiles.delete(folder.resolve(path.getName(1)));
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

    ObjectNode conditions(SandboxDescription applied) {
        ObjectNode conditions = Json.object().put("workspace", settings.workspace());
        conditions.set("derivedDirectories", Json.of(settings.derived()));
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
        serviceScratch.forEach(ScratchFolder::close);
        if (copy != null) {
            copy.close();
        }
    }
}
