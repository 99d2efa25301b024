package dev.study.evaluator.internal.delivery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the usual files of a project say of how it is installed and started. It only guesses, so nothing is run by it. */
public final class ProjectFiles {
    private static final int MOST_READ = 1 << 20;
    private static final Pattern FLASK_APP = Pattern.compile("\\bFlask\\(");

    /** A file of the project, and the command that it suggests. */
    public record Hint(String file, String command) {}

    /** Of those that a project has, the first counts. */
    private static final List<Hint> INSTALLS = List.of(
            new Hint("package-lock.json", "npm ci"),
            new Hint("package.json", "npm install"),
            new Hint("requirements.txt", "pip install -r requirements.txt"),
            new Hint("pyproject.toml", "pip install -e ."),
            new Hint("setup.py", "pip install -e ."),
            new Hint("Pipfile", "pipenv install"),
            new Hint("pom.xml", "mvn -q -DskipTests package"),
            new Hint("build.gradle", "gradle assemble"),
            new Hint("build.gradle.kts", "gradle assemble"),
            new Hint("go.mod", "go mod download"),
            new Hint("Cargo.toml", "cargo build"),
            new Hint("Gemfile", "bundle install"),
            new Hint("composer.json", "composer install"));

    private ProjectFiles() {}

    /** A dependency file at the top of the folder or, as in {@code backend}, one level down. */
    public static Optional<Hint> install(Path folder) {
        return installAtTop(folder)
                .or(() -> Stream.ofNullable(folder.toFile().list())
                        .flatMap(Stream::of)
                        .sorted()
                        .flatMap(name -> installAtTop(folder.resolve(name)).stream()
                                .map(hint -> new Hint(
                                        name + "/" + hint.file(),
                                        "cd " + ShellQuoting.path(name) + " && " + hint.command())))
                        .findFirst());
    }

    private static Optional<Hint> installAtTop(Path folder) {
        return INSTALLS.stream()
                .filter(hint -> Files.isRegularFile(folder.resolve(hint.file())))
                .findFirst();
    }

    /** A script that starts a server. */
    public static Optional<Hint> start(Path folder) {
        String npm = new String(head(folder.resolve("package.json")), UTF_8).replace("\uFEFF", "");
        if (Json.parseOrMissing(npm).path("scripts").has("start")) {
            return Optional.of(new Hint("package.json", "npm start"));
        }
        if (FLASK_APP
                .matcher(new String(head(folder.resolve("app.py")), ISO_8859_1))
                .find()) {
            return Optional.of(new Hint("app.py", "flask run --port $PORT"));
        }
        return Stream.of(
                        new Hint("manage.py", "python3 manage.py runserver $PORT"), new Hint("start.sh", "sh start.sh"))
                .filter(hint -> Files.isRegularFile(folder.resolve(hint.file())))
                .findFirst();
    }

    private static byte[] head(Path file) {
        if (!Files.isRegularFile(file)) {
            return new byte[0];
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(MOST_READ);
        } catch (IOException unreadable) {
            // Reading the delivery says so.
            return new byte[0];
        }
    }
}
