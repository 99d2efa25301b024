package dev.study.grading.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.document.LiteralCredentialCheck;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.UnstoredValueDigests;
import dev.study.spi.Node;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses a study whose own text holds a secret. It is stored to be read back, so a mask would change what it says. */
public final class StudySecretCheck {
    private StudySecretCheck() {}

    /** {@code typed} is the study with all its profiles, which a closure would hold. */
    public static void refuse(Node typed, StudyDeclaration declaration, Rubric rubric) {
        List<String> allowed = Stream.of(typed, rubric.keys())
                .flatMap(part -> part.get(LiteralCredentialCheck.KEY).texts().stream())
                .toList();
        LiteralCredentialCheck.refuseIn(typed, allowed);
        LiteralCredentialCheck.refuseIn(rubric.keys(), allowed);

        Stream<String> ofArms = declaration.root().json().path("arms").findValues("passEnv").stream()
                .flatMap(names -> names.valueStream().map(Json::text));
        UnstoredValueDigests.passed(
                        Stream.concat(ofArms, GraderEnvironmentVariables.of(rubric)), declaration.environment())
                .forEach((name, value) -> refusePassed(name, value, declaration.root(), rubric));
    }

    private static void refusePassed(String name, String value, Node study, Rubric rubric) {
        var secret = new SecretRedactor();
        secret.addPassed(value);
        holder(study, secret)
                .or(() -> holder(rubric.keys(), secret))
                .or(() -> Optional.of(rubric.keys())
                        .filter(keys -> rubric.stored().values().stream()
                                .anyMatch(file -> secret.foundIn(new String(file, UTF_8)))))
                .ifPresent(node -> node.problem(
                        "the study holds the value of " + name + ", and no passEnv value is stored",
                        "take it out. If it is a setting and no secret, write it under env instead of passEnv"));
    }

    /** The innermost node whose text or keys hold the secret. */
    private static Optional<Node> holder(Node node, SecretRedactor secret) {
        if (!secret.foundIn(Json.string(node.json()))) {
            return Optional.empty();
        }
        Stream<Node> parts = node.json().isObject()
                ? node.members().values().stream()
                : node.json().isArray() ? node.items().stream() : Stream.empty();
        return parts.flatMap(part -> holder(part, secret).stream()).findFirst().or(() -> Optional.of(node));
    }
}
