package dev.study.api;

import dev.study.adapter.StudyAdapter;
import dev.study.core.StudyException;
import dev.study.core.internal.custody.Checksums;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.plan.Plan;
import dev.study.drivers.internal.GatewayExtension;
import dev.study.drivers.internal.RecordedKind;
import dev.study.drivers.internal.agent.ModelKind;
import dev.study.drivers.internal.command.CommandKind;
import dev.study.drivers.internal.http.HttpKind;
import dev.study.drivers.internal.worker.Adapters;
import dev.study.drivers.internal.worker.InProcess;
import dev.study.evaluator.Decision;
import dev.study.grading.Grading;
import dev.study.grading.internal.assertion.Kinds;
import dev.study.models.internal.chain.Chain;
import dev.study.models.internal.provider.Providers;
import dev.study.process.internal.Child;
import dev.study.report.Report;
import dev.study.report.internal.interchange.ImportedScore;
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

/** Puts the modules together. */
final class Wiring {
    /** A class from each of Study's own jars that a run or a grading goes through. */
    private static final List<Class<?>> MODULES = List.of(
            Plan.class,
            Child.class,
            Chain.class,
            StudyAdapter.class,
            RecordedKind.class,
            Grading.class,
            Decision.class,
            Report.class,
            Study.class);

    final Providers providers;
    final Adapters adapters;
    final List<DriverKind> drivers = new ArrayList<>();

    Wiring(Declaration declaration, Map<String, InProcess> inProcess) {
        providers = new Providers(declaration);
        var gateway = new GatewayExtension(providers);
        adapters = new Adapters(declaration, gateway, inProcess);
        drivers.addAll(List.of(
                ModelKind.model(providers),
                ModelKind.script(providers),
                new CommandKind(gateway),
                new HttpKind(),
                new RecordedKind()));
        drivers.addAll(adapters.kinds());
    }

    static Kinds assertions(
            Map<String, String> environment,
            Path studyFolder,
            AdapterAssertion.Context adapters,
            JsonNode armsToRun,
            AgentSpending spending) {
        return AdapterAssertion.addTo(
                Kinds.standard(environment)
                        .with(TestsAssertion.kind(environment, studyFolder))
                        .with(ImportedScore.KIND)
                        .with(EvaluateAssertion.kind(environment, studyFolder, armsToRun, spending)),
                adapters);
    }

    /** The digest of Study's own code. */
    static String instrument() {
        return Instrument.DIGEST;
    }

    private static final class Instrument {
        static final String DIGEST =
                Json.digest(MODULES.stream().map(Wiring::digest).toList());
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
            return Version.get();
        }
        try {
            return Files.isDirectory(code) ? Sha256.of(Checksums.list(code, Set.of())) : Sha256.of(code);
        } catch (IOException e) {
            throw StudyException.fault("cannot read Study's own code: " + Text.reason(e));
        }
    }
}
