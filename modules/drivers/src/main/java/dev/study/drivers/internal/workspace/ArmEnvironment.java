package dev.study.drivers.internal.workspace;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.core.internal.plugin.Extensions;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.environment.Environment;
import dev.study.process.internal.environment.HostEnvironment;
import dev.study.spi.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Where an arm's processes run. It opens an {@link Environment} for each trial. The defaults are the host's. */
public interface ArmEnvironment {
    ArmEnvironment HOST = (scratch, trial, gateway) -> HostEnvironment::new;

    /** An extension that adds a kind of environment. */
    interface Kind extends BuiltInExtension {
        /** Nothing if the arm does not ask for this kind. Mistakes are noted on the nodes. */
        Optional<ArmEnvironment> read(Node arm, StudyDeclaration declaration);

        @Override
        default ExtensionPoint point() {
            return ExtensionPoint.ARM;
        }
    }

    /** The one that the arm asks for. */
    static ArmEnvironment of(Node arm, StudyDeclaration declaration) {
        List<ArmEnvironment> asked = Extensions.of(declaration.root()).all(Kind.class).stream()
                .flatMap(kind -> kind.read(arm, declaration).stream())
                .toList();
        if (asked.size() > 1) {
            arm.get("sandbox").problem("this arm has both a sandbox and a container", "keep one");
        } else if (asked.isEmpty() && arm.has("runtime")) {
            arm.get("runtime")
                    .problem("runtime says what a sandbox may see, and this arm has none", "add sandbox: true");
        }
        return asked.isEmpty() ? HOST : asked.get(0);
    }

    /** One trial's environment, and how its files and variables relate to the host's. */
    interface Opened {
        Environment environment();

        /** Where its programs see a path of the trial's scratch folder. */
        default Path inside(Path scratch) {
            return scratch;
        }

        /** The variables that a program gets, from those that it would get on the host. */
        default Map<String, String> variables(Map<String, String> onHost) {
            return onHost;
        }

        /** Called after the gateway has closed, and before the environment does. */
        default void closing() throws IOException {}
    }

    Opened open(ScratchFolder scratch, TrialContext trial, Optional<GatewayTunnel> gateway) throws IOException;

    /** For a process that belongs to no trial. */
    default Environment outsideTrial(ScratchFolder scratch) throws IOException {
        return new HostEnvironment();
    }

    /** Whether its working folder is a copy of the host's. If so, {@code setup} runs inside. */
    default boolean hasOwnFiles() {
        return false;
    }

    default boolean confines() {
        return false;
    }

    /** Reads one of the arm's commands, and shows the files that it names. */
    default DeclaredCommand command(Node node, Map<String, String> lookup, boolean filledFolder) {
        return DeclaredCommand.read(node, lookup, filledFolder);
    }

    /** Reads the arm's {@code setup}. */
    default DeclaredCommand setup(Node node, Map<String, String> lookup, boolean filledFolder) {
        return DeclaredCommand.read(node, lookup, filledFolder);
    }

    /** Lets the arm read a file or folder. Call it before its first process. */
    default void show(Path path) {}

    /** Lets it read something large that holds no answers, such as a Java runtime. */
    default void showInPlace(Path path) {}

    /** The variables of its {@code runtime}. */
    default Map<String, String> variables() {
        return Map.of();
    }

    /** Members to add to the arm's definition. */
    default ObjectNode definition() {
        return Json.object();
    }

    default List<FieldTemplate> templates() {
        return List.of();
    }

    default void check(Scenario scenario) {}

    /** Digests of what the checked scenarios run in, by name. */
    default Map<String, String> captured() {
        return Map.of();
    }

    default Map<String, String> captured(Scenario scenario) {
        return Map.of();
    }

    default void start(Driver.RunContext run) {}
}
