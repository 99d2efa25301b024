package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RealOllamaTest {
    private Project project;
    private RealOllama ollama;

    @BeforeEach
    void start(@TempDir Path folder) {
        ollama = RealOllama.get();
        project = new Project(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai"})
    void aSchemaShapesTheReplyThatIsGraded(String wire) {
        project.quiz(2, ollama.provider(wire, "") + "arms: {a: {model: lab/tiny, schema: {const: A0}}}\n"
            + "criteria: [{id: right, assertion: {contains: \"{{a}}\"}}]");

        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 1, 0);
    }
}
