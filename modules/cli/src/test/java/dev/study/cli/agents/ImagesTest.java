package dev.study.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Slow
class ImagesTest extends AgentCase {
    private static final String ARM = "arms: {a: {model: lab/a, images: ['photos/{{q}}.png']}}\n";

    /** Writes a picture, and gives it as a request carries it. */
    private String draw(String name, String format, int width) throws IOException {
        Path file = project.write(name, "");
        ImageIO.write(new BufferedImage(width, 1, BufferedImage.TYPE_INT_RGB), format, file.toFile());
        return Base64.getEncoder().encodeToString(Files.readAllBytes(file));
    }

    private ModelServer right() {
        return serve(request -> ModelServer.say(request, "A0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void aRowsImageGoesWithTheFirstTurnUnderItsRealType(String wire) throws IOException {
        String picture = draw("photos/Q0.png", "jpeg", 1);
        ModelServer server = right();

        run(1, server.provider(wire, "") + ARM + "goals: [{id: one, input: See}, {id: two, input: Sure}]", 0);

        JsonNode messages = server.requests.get(1).body().path("messages");
        assertThat(messages.path(0).toString()).contains(picture, wire.equals("ollama") ? "images" : "image/jpeg");
        assertThat(messages.path(2).toString()).doesNotContain(picture);
    }

    @Test
    void aGoalMayNameItsOwnImages() throws IOException {
        String first = draw("1.png", "png", 1);
        String second = draw("2.png", "png", 2);
        ModelServer server = right();

        run(1, server.provider("ollama", "") + """
                arms: {a: {model: lab/a, prompt: See, images: "{{input.files}}"}}
                goals: [{id: one, input: {files: []}}, {id: two, input: {files: [1.png, 2.png]}}]
                """, 0);

        assertThat(server.requests.get(0).raw()).doesNotContain("images");
        assertThat(server.requests.get(1).body().at("/messages/2/images"))
                .map(JsonNode::stringValue)
                .containsExactly(first, second);
    }

    @Test
    void anEditedImageChangesTheFingerprintAndOnlyItsTrialIsRunAgain() throws IOException {
        draw("photos/Q0.png", "png", 1);
        draw("photos/Q1.png", "png", 2);
        ModelServer server = right();
        run(2, server.provider("ollama", "") + ARM, 0);
        String before = fingerprint();

        String edited = draw("photos/Q1.png", "png", 3);
        project.run("--reuse", "run1").exits(0);

        assertThat(fingerprint()).isNotEqualTo(before);
        assertThat(server.requests).hasSize(3);
        assertThat(server.requests.get(2).raw()).contains(edited);
    }

    @Test
    void anImageEditedDuringTheRunIsNeverSent() throws IOException {
        draw("photos/Q0.png", "png", 1);
        draw("photos/Q1.png", "png", 2);
        ModelServer server = serve(request -> {
            project.write("photos/Q1.png", "edited");
            return ModelServer.say(request, "A0");
        });

        run(2, server.provider("ollama", "") + ARM, 1);

        assertThat(server.requests).hasSize(1);
        assertThat(trials.get(1).attempt().failure().message()).contains("\"photos/Q1.png\" changed");
    }

    @Test
    void aFrozenStudyHoldsItsImagesAndTools() throws IOException {
        draw("photos/Q0.png", "png", 1);
        project.write("tool.sh", "echo A0");
        project.quiz(
                1,
                "arms: {a: {script: [A0], images: ['photos/{{q}}.png'], tools: [{name: t, command: [sh, tool.sh]}]}}");

        project.study("freeze", "study.yaml", "--to", "frozen").exits(0);

        assertThat(project.stored("frozen/closure.json")).contains("photos/Q0.png", "tool.sh", fingerprint());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            missing.png    | is not a file
            text.png       | is no kind of picture
            ../outside.png | is not inside "photos/"
            link.png       | is not inside "photos/"
            """)
    void aRowCanNameOnlyAPictureInItsFolder(String name, String message) throws IOException {
        draw("outside.png", "png", 1);
        project.write("photos/text.png", "words");
        Files.createSymbolicLink(project.folder.resolve("photos/link.png"), Path.of("../outside.png"));
        project.quiz(1, "arms: {a: {model: ollama/x, images: ['photos/{{q}}']}}");
        project.write("quiz.csv", "q,a\n" + name + ",A0\n");

        assertThat(project.study("check", "study.yaml").exits(64).err()).contains(message);
    }
}
