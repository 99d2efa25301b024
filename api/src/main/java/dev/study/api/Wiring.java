package dev.study.api;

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
import dev.study.grading.Grading;
import dev.study.models.internal.chain.Chain;
import dev.study.models.internal.provider.Providers;
import dev.study.process.internal.Child;
import dev.study.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Puts the modules together. */
final class Wiring {
    /** A class from each of Study's own jars that a run or a grading goes through. */
    private static final List<Class<?>> MODULES =
            List.of(Plan.class, Child.class, Chain.class, RecordedKind.class, Grading.class, Report.class, Study.class);

    private Wiring() {}

    static List<DriverKind> drivers(Declaration declaration) {
        var providers = new Providers(declaration);
        return List.of(
                new ModelKind(providers),
                new CommandKind(new GatewayExtension(providers)),
                new HttpKind(),
                new RecordedKind());
    }

    /** The digest of Study's own code. */
    static String instrument() {
        return Instrument.DIGEST;
    }

    private static final class Instrument {
        static final String DIGEST =
                Json.digest(MODULES.stream().map(Wiring::digest).toList());
    }

    private static String digest(Class<?> member) {
        var source = member.getProtectionDomain().getCodeSource();
        if (source == null || !source.getLocation().getProtocol().equals("file")) {
            return Version.get(); // packed inside another program's jar
        }
        try {
            Path code = Path.of(source.getLocation().toURI());
            return Files.isDirectory(code) ? Sha256.of(Checksums.list(code, Set.of())) : Sha256.of(code);
        } catch (IOException | java.net.URISyntaxException e) {
            throw StudyException.fault("cannot read Study's own code: " + Text.reason(e));
        }
    }
}
