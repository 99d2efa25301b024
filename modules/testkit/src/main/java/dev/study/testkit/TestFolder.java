package dev.study.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A folder in which a test writes files, and an environment that reaches no real provider. */
public class TestFolder {
    public final Path folder;

    /** Every built-in provider points at a closed loopback port until a test says otherwise. */
    public final Map<String, String> environment = new HashMap<>();

    public TestFolder(Path folder) {
        this.folder = folder;
        String nowhere = ModelServer.closedAddress();
        environment.putAll(Map.of(
                "PATH",
                System.getenv("PATH"),
                "OPENAI_BASE_URL",
                nowhere,
                "ANTHROPIC_BASE_URL",
                nowhere,
                "GOOGLE_GEMINI_BASE_URL",
                nowhere,
                "OLLAMA_HOST",
                nowhere));
    }

    public Path write(String name, String text) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every byte below a folder, as text. */
    public String stored(String result) {
        try (Stream<Path> paths = Files.walk(folder.resolve(result))) {
            var all = new StringBuilder();
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
            return all.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
