package dev.study.drivers.internal.worker;

import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.drivers.internal.workspace.Extension;
import dev.study.process.internal.Scratch;
import dev.study.process.internal.capture.Capture;
import dev.study.process.internal.capture.CapturedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** An arm that runs on threads of this JVM. */
final class InProcessDriver implements Adapter {
    private final InProcess code;
    private final JsonNode settings;
    private final Extension.ForArm gateway;
    private final Map<String, String> captured;

    /** Without the other files in a folder of classes, which the embedding program may well write. */
    private final List<CapturedFile> classes = new ArrayList<>();

    InProcessDriver(InProcess code, Node arm, JsonNode settings, Extension.ForArm gateway) {
        this.code = code;
        this.settings = settings;
        this.gateway = gateway;
        captured = Map.of(
                name(),
                CodeSource.of(code.origin()).map(source -> digest(source, arm)).orElse("unknown"));
    }

    private String digest(Path source, Node arm) {
        try {
            var capture = new Capture("code", source, Set.of());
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
    public List<Template> templates() {
        return List.of();
    }

    @Override
    public void check(Scenario scenario) {}

    @Override
    public JsonNode definition() {
        return Json.object()
                .put(InProcess.KEY, name())
                .set("settings", settings)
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
        return code.form() == InProcess.Form.INSTANCE || gateway.prefersOneAtATime();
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
    public void start(Driver.Run run) {
        gateway.start(run);
    }

    @Override
    public Session open(Trial trial) {
        Extension.Lease lease = gateway.open(trial);
        return WorkerSession.open(
                trial,
                name(),
                settings,
                listener -> ThreadPeer.start(code.adapters(), lease.environment(), listener),
                new WorkerSession.Surroundings(lease.goalDone(), lease.close()));
    }

    @Override
    public void finish() {
        gateway.finish();
        // Classes are loaded when first used, so any trial may have met the change.
        classes.stream().filter(CapturedFile::changed).findFirst().ifPresent(file -> {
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
    public Peer start(Purpose purpose, Scratch scratch, Peer.Listener listener) {
        return ThreadPeer.start(code.adapters(), Map.of(), listener);
    }
}
