package dev.study.core.internal.driver;

import dev.study.core.internal.io.SecretRedactor;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.ReferencedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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

    /** Keeps the graders' files from the arms. The study's own go with them, since they hold its criteria and scenarios. */
    public void hideFromArms(List<ReferencedFiles.ReferencedFile> ofGraders) {
        ReferencedFiles referencedFiles = root().origin().referencedFiles();
        Stream<ReferencedFiles.ReferencedFile> own = referencedFiles.declarations().keySet().stream()
                .sorted()
                .map(file -> new ReferencedFiles.ReferencedFile(file, null));
        List<ReferencedFiles.ReferencedFile> named =
                ofGraders.stream().filter(file -> file.by() != null).toList();
        referencedFiles.exposure().hide(named, root());
        referencedFiles.exposure().hide(own.toList(), root());
    }
}
