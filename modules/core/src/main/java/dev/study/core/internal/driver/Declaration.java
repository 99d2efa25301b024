package dev.study.core.internal.driver;

import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Problems;
import java.nio.file.Path;
import java.util.Map;

/**
 * A study as its modules read it, each its own part.
 *
 * @param root the whole declaration, with the chosen profile laid over it
 * @param environment the variables of whoever runs the study
 * @param secrets where a reader puts every key that it comes across
 */
public record Declaration(Node root, Map<String, String> environment, Secrets secrets) {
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
