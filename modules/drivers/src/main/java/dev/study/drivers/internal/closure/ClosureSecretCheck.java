package dev.study.drivers.internal.closure;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.process.internal.capture.CredentialFiles;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.HashedFile;
import dev.study.spi.ReferencedFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Refuses to copy keys and credentials into a closure, since a closure is made to be shared. */
final class ClosureSecretCheck {
    private final StudyDeclaration declaration;
    private final SecretRedactor secrets;

    /** Learns the keys that were typed anywhere in the declarations, in a profile that is not in force too. */
    ClosureSecretCheck(StudyDeclaration declaration) {
        this.declaration = declaration;
        secrets = declaration.secrets();
        declaration.root().origin().referencedFiles().declarations().values().forEach(this::learn);
    }

    private void learn(JsonNode tree) {
        tree.path("headers")
                .propertyStream()
                .filter(header -> header.getValue().isString() && DeclaredHeaders.secretName(header.getKey()))
                .forEach(header -> secrets.add(DeclaredHeaders.withoutScheme(Json.text(header.getValue()))));
        tree.path("url").stringValueOpt().ifPresent(url -> ServerUrls.parse(url, secrets));
        tree.path("keyEnv")
                .stringValueOpt()
                .filter(name -> !name.matches("\\w+"))
                .ifPresent(secrets::add);
        tree.valueStream().filter(JsonNode::isContainer).forEach(this::learn);
    }

    /** Notes a problem if copying this would copy a key. */
    void check(ReferencedFiles.ReferencedFile referenced, FileTreeSnapshot capture) throws IOException {
        if (CredentialFiles.heldBy(referenced.path())) {
            requireNonNullElse(referenced.by(), declaration.root())
                    .problem(
                            Text.quote(capture.name()) + " holds credentials, which are never frozen",
                            "hand them to the program with passEnv instead");
        }
        for (HashedFile file : capture.files()) {
            if (secrets.foundIn(file.path())) {
                Path name =
                        declaration.folder().toRealPath().relativize(file.path().toRealPath());
                declaration
                        .root()
                        .problem(
                                Text.quote(name.toString()) + " holds a key or a passEnv value, which is never frozen",
                                "move the key to the environment, and name it with keyEnv, passEnv or {env: NAME}; a setting goes in env");
            }
        }
    }
}
