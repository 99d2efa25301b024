package dev.study.cli.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SigningTest {
    private Project project;
    private KeyPair pair;
    private String grading;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        project = new Project(folder);
        project.quiz(2, "arms: {a: {recorded: \"{{a}}\"}}");
        grading = project.run("--out", "out").exits(0).json().path("grading").asString();
        keys("other");
        pair = keys("mine");
    }

    private KeyPair keys(String name) throws Exception {
        KeyPair made = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        String pem = "-----BEGIN %1$s KEY-----\r\n%2$s\r\n-----END %1$s KEY-----\r\n";
        project.write(
                name + ".pem",
                pem.formatted(
                        "PRIVATE",
                        Base64.getEncoder().encodeToString(made.getPrivate().getEncoded())));
        project.write(
                name + ".pub",
                pem.formatted(
                        "PUBLIC",
                        Base64.getEncoder().encodeToString(made.getPublic().getEncoded())));
        return made;
    }

    private Path sign() {
        return Path.of(project.study("sign", "out", "--key", "mine.pem", "--format", "json")
                .exits(0)
                .json()
                .path("signature")
                .asString());
    }

    @Test
    void theEnvelopeIsDsseOverAnInTotoStatementOfTheSealAndGradings() throws Exception {
        JsonNode envelope = Json.parse(Files.readAllBytes(sign()));
        String statement =
                new String(Base64.getDecoder().decode(envelope.path("payload").asString()), UTF_8);

        Signature verifier = Signature.getInstance("Ed25519");
        verifier.initVerify(pair.getPublic());
        verifier.update(
                ("DSSEv1 28 application/vnd.in-toto+json " + statement.length() + " " + statement).getBytes(UTF_8));
        assertThat(verifier.verify(Base64.getDecoder()
                        .decode(envelope.at("/signatures/0/sig").asString())))
                .isTrue();
        assertThat(Json.parse(statement).path("subject")).hasSize(2);
        for (JsonNode subject : Json.parse(statement).path("subject")) {
            assertThat(Sha256.of(project.folder
                            .resolve("out")
                            .resolve(subject.path("name").asString())))
                    .isEqualTo(subject.at("/digest/sha256").asString());
        }
    }

    @Test
    void anUnsignedResultAnotherKeyAndAForgeryAreRefused() throws IOException {
        assertThat(project.study("verify", "out", "--key", "mine.pub").exits(1).err())
                .contains("not signed");
        sign();
        project.study("verify", "out", "--key", "mine.pub").exits(0);
        assertThat(project.study("verify", "out", "--key", "other.pub").exits(1).err())
                .contains("no signature by");

        DurableFiles.delete(project.folder.resolve("out/gradings"));
        assertThat(project.study("verify", "out", "--key", "mine.pub").exits(1).err())
                .contains(grading, "missing");
        Files.writeString(project.folder.resolve("out/manifest.json"), "\n", StandardOpenOption.APPEND);
        ResultSeal.write(new ResultFolder(project.folder.resolve("out")));
        assertThat(project.study("verify", "out", "--key", "mine.pub").exits(1).err())
                .contains("sealed again");
    }

    @Test
    void aLaterGradingIsNotVouchedForUntilItIsSigned() {
        sign();
        project.write("other.yaml", "criteria: [{id: c, assertion: {contains: A}}]");
        String later = project.study("grade", "out", "--rubric", "other.yaml")
                .exits(0)
                .json()
                .path("grading")
                .asString();

        Project.Ran verified =
                project.study("verify", "out", "--key", "mine.pub").exits(0);
        assertThat(verified.json().path("gradings")).map(JsonNode::asString).containsExactly(grading);
        assertThat(verified.json().path("unsigned")).map(JsonNode::asString).containsExactly(later);

        sign();
        assertThat(project.study("verify", "out", "--key", "mine.pub")
                        .exits(0)
                        .json()
                        .path("gradings"))
                .hasSize(2);
    }

    @Test
    void theWrongHalfOfAKeyIsNamed() {
        assertThat(project.study("sign", "out", "--key", "mine.pub").exits(64).err())
                .contains("private key", "openssl genpkey");
        assertThat(project.study("verify", "out", "--key", "mine.pem").exits(64).err())
                .contains("public key", "-pubout");
    }
}
