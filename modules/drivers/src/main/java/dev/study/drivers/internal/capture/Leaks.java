package dev.study.drivers.internal.capture;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Needs;
import dev.study.models.internal.provider.Addresses;
import dev.study.models.internal.provider.Headers;
import dev.study.process.internal.capture.Capture;
import dev.study.process.internal.capture.CapturedFile;
import dev.study.process.internal.capture.Credentials;
import java.io.IOException;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Keeps keys out of a closure, which is made to be handed on. */
final class Leaks {
    private final Declaration declaration;
    private final Secrets secrets;

    /** Learns the keys that were typed anywhere in the declarations, in a profile that is not in force too. */
    Leaks(Declaration declaration) {
        this.declaration = declaration;
        secrets = declaration.secrets();
        declaration.root().origin().needs().declarations().values().forEach(this::learn);
    }

    private void learn(JsonNode tree) {
        tree.path("headers")
                .propertyStream()
                .filter(header -> header.getValue().isString() && Headers.secretName(header.getKey()))
                .forEach(header -> secrets.add(Headers.withoutScheme(Json.text(header.getValue()))));
        tree.path("url").stringValueOpt().ifPresent(url -> Addresses.parse(url, secrets));
        tree.path("keyEnv")
                .stringValueOpt()
                .filter(name -> !name.matches("\\w+"))
                .ifPresent(secrets::add);
        tree.valueStream().filter(JsonNode::isContainer).forEach(this::learn);
    }

    /** Notes a problem if copying this would copy a key. */
    void check(Needs.Need need, Capture capture) throws IOException {
        if (Credentials.heldBy(need.path())) {
            requireNonNullElse(need.by(), declaration.root())
                    .problem(
                            Text.quote(capture.name()) + " holds credentials, which are never frozen",
                            "hand them to the program with passEnv instead");
        }
        for (CapturedFile file : capture.files()) {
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
