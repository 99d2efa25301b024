package dev.study.api;

import dev.study.adapter.StudyAdapter;
import dev.study.cluster.internal.ClusterStore;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.drivers.internal.GatewayExtension;
import dev.study.drivers.internal.RecordedArmKind;
import dev.study.drivers.internal.agent.ModelArmKind;
import dev.study.drivers.internal.command.CommandArmKind;
import dev.study.drivers.internal.http.HttpArmKind;
import dev.study.drivers.internal.worker.AdapterRegistry;
import dev.study.drivers.internal.worker.InProcessArm;
import dev.study.evaluator.Decision;
import dev.study.grading.Grading;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.grading.internal.assertion.ImportedScoreGrader;
import dev.study.grading.internal.hiddentests.TestsAssertion;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.process.internal.ChildProcess;
import dev.study.report.Report;
import dev.study.spi.Node;
import dev.study.spi.Text;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Puts the modules together: lists the kinds of arm and assertion, and finds and digests Study's own jars. */
final class ModuleWiring {
    /** A class from each of Study's own jars that a run or a grading goes through. */
    private static final List<Class<?>> MODULES = List.of(
            Node.class,
            StudyPlan.class,
            ChildProcess.class,
            ModelCallChain.class,
            StudyAdapter.class,
            RecordedArmKind.class,
            Grading.class,
            Decision.class,
            Report.class,
            ClusterStore.class,
            Study.class);

    final ProviderRegistry providers;
    final AdapterRegistry adapters;
    final List<DriverKind> drivers = new ArrayList<>();

    ModuleWiring(StudyDeclaration declaration, Map<String, InProcessArm> inProcess) {
        providers = new ProviderRegistry(declaration);
        var gateway = new GatewayExtension(providers);
        adapters = new AdapterRegistry(declaration, gateway, inProcess);
        drivers.addAll(List.of(
                ModelArmKind.model(providers),
                ModelArmKind.script(providers),
                new CommandArmKind(gateway),
                new HttpArmKind(),
                new RecordedArmKind()));
        drivers.addAll(adapters.kinds());
    }

    static GraderKindRegistry assertions(
            Map<String, String> environment,
            Path studyFolder,
            AdapterAssertion.Context adapters,
            JsonNode armsToRun,
            AgentSpending spending) {
        return AdapterAssertion.addTo(
                GraderKindRegistry.standard(environment)
                        .with(TestsAssertion.kind(environment, studyFolder))
                        .with(ImportedScoreGrader.KIND)
                        .with(EvaluateAssertion.kind(environment, studyFolder, armsToRun, spending)),
                adapters);
    }

    /** The digest of Study's own code. */
    static String instrument() {
        return Instrument.DIGEST;
    }

    private static final class Instrument {
        static final String DIGEST =
                Json.digest(MODULES.stream().map(ModuleWiring::digest).toList());
    }

    /** Study's own code by name, with the libraries that lie beside it on the class path, as the command's do. */
    static Map<String, Path> jars() {
        Map<String, Path> jars = new TreeMap<>();
        for (Class<?> member : MODULES) {
            location(member)
                    .ifPresent(code -> jars.put(
                            Files.isDirectory(code) ? member.getPackageName() : String.valueOf(code.getFileName()),
                            code));
        }
        Optional<Path> home = location(Study.class).map(Path::getParent);
        Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .filter(jar -> Files.isRegularFile(jar) && home.equals(Optional.ofNullable(jar.getParent())))
                .forEach(jar -> jars.putIfAbsent(String.valueOf(jar.getFileName()), jar));
        return jars;
    }

    /** Nothing for a class that is packed inside another program's jar. */
    static Optional<Path> location(Class<?> member) {
        return Optional.ofNullable(member.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation)
                .filter(url -> url.getProtocol().equals("file"))
                .map(url -> Path.of(URI.create(url.toString())));
    }

    private static String digest(Class<?> member) {
        Path code = location(member).orElse(null);
        if (code == null) {
            return StudyVersion.get();
        }
        try {
            return Files.isDirectory(code) ? Sha256.of(ChecksumFile.list(code, Set.of())) : Sha256.of(code);
        } catch (IOException e) {
            throw StudyException.fault("cannot read Study's own code: " + Text.reason(e));
        }
    }
}
