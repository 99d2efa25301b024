package dev.study.drivers.internal.worker;

import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.ClassLocation;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.HashedFile;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** An arm that runs on threads of this JVM. */
final class InProcessDriver implements AdapterDriver {
    private final InProcessArm code;
    private final AdapterDeclaration declared;
    private final ArmExtension.ForArm gateway;
    private final Map<String, String> captured;

    /** Without the other files in a folder of classes, which the embedding program may well write. */
    private final List<HashedFile> classes = new ArrayList<>();

    InProcessDriver(InProcessArm code, Node arm, AdapterDeclaration declared, ArmExtension.ForArm gateway) {
        this.code = code;
        this.declared = declared;
        this.gateway = gateway;
        captured = Map.of(
                name(),
                ClassLocation.of(code.origin())
                        .map(source -> digest(source, arm))
                        .orElse("unknown"));
    }

    private String digest(Path source, Node arm) {
        try {
            var capture = new FileTreeSnapshot("code", source, Set.of());
            capture.files().stream()
                    .filter(file ->
                            file.path().equals(source) || file.path().toString().endsWith(".class"))
                    .forEach(classes::add);
            return capture.digest();
        } catch (IOException e) {
            arm.problem("the code in " + source + " cannot be captured: " + Text.reason(e), "run it from a jar");
            return "unknown";
        }
    }

    /** A lambda's own class is named anew in every JVM. */
    @Override
    public String name() {
        return (code.origin().isHidden() ? code.origin().getNestHost() : code.origin()).getName();
    }

    @Override
    public List<FieldTemplate> templates() {
        return List.of();
    }

    @Override
    public void check(Scenario scenario) {}

    @Override
    public JsonNode definition() {
        return Json.object()
                .put(InProcessArm.KEY, name())
                .set("settings", declared.settings())
                .setAll(gateway.definition());
    }

    @Override
    public Map<String, String> captured() {
        return captured;
    }

    /** Its libraries and the values that it closes over can change unseen. */
    @Override
    public boolean reusable() {
        return false;
    }

    @Override
    public boolean prefersOneAtATime() {
        return code.form() == InProcessArm.Form.INSTANCE || gateway.prefersOneAtATime();
    }

    @Override
    public Map<String, String> pins() {
        return gateway.pins();
    }

    @Override
    public Map<String, String> addresses() {
        return gateway.addresses();
    }

    @Override
    public Map<String, ?> host() {
        return gateway.host();
    }

    @Override
    public boolean unmetered(int calls) {
        return calls == 0;
    }

    @Override
    public void start(Driver.RunContext run) {
        gateway.start(run);
    }

    @Override
    public DriverSession open(TrialContext trial) {
        ArmExtension.TrialBinding binding = gateway.open(trial);
        return WorkerSession.open(
                trial,
                name(),
                declared.opening(),
                listener -> ThreadWorkerChannel.start(code.adapters(), binding.environment(), listener),
                new WorkerSession.TrialHooks(binding.goalDone(), binding.close()));
    }

    @Override
    public void finish() {
        gateway.finish();
        // Classes are loaded when first used, so any trial may have met the change.
        classes.stream().filter(HashedFile::changed).findFirst().ifPresent(file -> {
            throw StudyException.evidence(
                    file.path() + " changed while the study was running, so the result is not sealed");
        });
    }

    @Override
    public Map<String, String> code() {
        return captured;
    }

    /** In this JVM nothing could keep it from running the agent. */
    @Override
    public boolean validates() {
        return false;
    }

    @Override
    public WorkerChannel start(Purpose purpose, ScratchFolder scratch, WorkerChannel.Listener listener) {
        return ThreadWorkerChannel.start(code.adapters(), Map.of(), listener);
    }
}
