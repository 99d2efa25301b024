package dev.study.core.internal.document;

import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the parts of a prompt that a study keeps in files of their own. Each gives nothing after noting why. */
public final class PromptFiles {
    private PromptFiles() {}

    /** The text that is typed here, or that of {@code {file: PATH}}. */
    public static Optional<Node> text(Node declared) {
        if (!declared.json().isObject() || !declared.has("file")) {
            return declared.text().map(unused -> declared);
        }
        Node file = declared.only("file").get("file");
        return captured(file)
                .flatMap(path -> read(path, file.origin().beside(file.text(""))))
                .map(declared::textOf);
    }

    /** The list that is typed here, or that of a YAML or JSON file. */
    public static Optional<Node> list(Node declared) {
        if (!declared.present() || declared.json().isArray()) {
            return Optional.of(declared).filter(Node::present);
        }
        Node file = declared.json().isObject() ? declared.only("file").required("file", "chat.yaml") : declared;
        return captured(file)
                .map(path -> DocumentReader.read(path, file.origin().beside(file.text(""))));
    }

    private static Optional<Path> captured(Node file) {
        Optional<Path> path = file.path();
        path.ifPresent(found -> file.origin().referencedFiles().add(found, file));
        return path;
    }

    /** Editors and checkouts choose the line ends and add the last, so those do not change the prompt. */
    private static Optional<String> read(Path path, DocumentOrigin origin) {
        var text = new StringWriter();
        try (var in = new StrictTextReader(
                Files.newInputStream(path),
                line -> new UnreadableFileException(1, "the file is larger than the limit of 16 MiB", "shorten it"))) {
            in.transferTo(text);
            if (text.toString().isBlank()) {
                throw new UnreadableFileException(1, "the file is empty", "write the prompt in it");
            }
            return Optional.of(text.toString().replace("\r\n", "\n").replaceFirst("\n\\z", ""));
        } catch (IOException e) {
            UnreadableFileException.of(path, e).report(origin);
        } catch (UnreadableFileException e) {
            e.report(origin);
        }
        return Optional.empty();
    }
}
