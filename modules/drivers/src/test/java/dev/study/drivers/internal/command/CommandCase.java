package dev.study.drivers.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.StringNode;

/** A study folder with one command arm in it. */
abstract class CommandCase {
    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH"), "LANG", "C.UTF-8"));
    final SecretRedactor secrets = new SecretRedactor();
    ArmExtension extension = ArmExtension.NONE;
    FakeTrial trial = new FakeTrial("{}");

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Reads and checks an arm, given as the members of a YAML mapping. */
    Driver arm(String members, String... rows) {
        var problems = new Problems();
        String study = "arm: {" + members
                + "}\nproviders: {lab: {keyEnv: LAB_KEY, headers: {Api-Key: {env: AZURE_KEY}, X-Team: {env: MINE}}}}"
                + "\njudging: {providers: {j: {keyEnv: JUDGE_KEY}}}\ndataset: data/rows.csv\n";
        Node root = DocumentReader.parse(study.getBytes(UTF_8), new DocumentOrigin("study.yaml", folder, problems));
        Driver driver =
                new CommandArmKind(extension).read(root.get("arm"), new StudyDeclaration(root, environment, secrets));
        for (String row : rows) {
            driver.check(new Scenario("s", null, List.of(), Json.parse(row)));
        }
        problems.throwIfAny(StudyException::config);
        return driver;
    }

    String run(Driver driver) {
        try (DriverSession session = driver.open(trial)) {
            return session.execute(new Goal("answer", StringNode.valueOf("input")))
                    .stringValue();
        }
    }

    FailureException failing(Driver driver) {
        return catchThrowableOfType(FailureException.class, () -> run(driver));
    }

    static String shell(String script) {
        return "command: [sh, -c, " + Json.string(script) + "]";
    }
}
