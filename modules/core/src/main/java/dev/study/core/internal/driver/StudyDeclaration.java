package dev.study.core.internal.driver;

import dev.study.core.internal.io.SecretRedactor;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.nio.file.Path;
import java.util.Map;

/**
 * A parsed study file and its environment, from which each module reads its own keys.
 *
 * @param root the whole declaration, with the chosen profile laid over it
 * @param environment the variables of whoever runs the study
 * @param secrets where a reader puts every key that it comes across
 */
public record StudyDeclaration(Node root, Map<String, String> environment, SecretRedactor secrets) {
    /** The folder that the declaration's paths are relative to. */
    public Path folder() {
        return root.origin().folder();
    }

    public Problems problems() {
        return root.origin().problems();
    }

    /** Whether any scope limits money. */
    public boolean limitsMoney() {
        return root.get("bounds").json().valueStream().anyMatch(scope -> scope.hasNonNull("usd"));
    }
}
