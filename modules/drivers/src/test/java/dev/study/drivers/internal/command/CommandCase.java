package dev.study.drivers.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.tree.Documents;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import dev.study.drivers.internal.workspace.Extension;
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
    final Secrets secrets = new Secrets();
    Extension extension = Extension.NONE;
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
        Node root = Documents.parse(study.getBytes(UTF_8), new Origin("study.yaml", folder, problems));
        Driver driver = new CommandKind(extension).read(root.get("arm"), new Declaration(root, environment, secrets));
        for (String row : rows) {
            driver.check(new Scenario("s", null, List.of(), Json.parse(row)));
        }
        problems.throwIfAny();
        return driver;
    }

    String run(Driver driver) {
        try (Session session = driver.open(trial)) {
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
