package dev.study.grading.internal.assertion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Failure;
import dev.study.core.KeptFile;
import dev.study.core.StudyException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** The assertion {@code file}: a file was kept, and its text satisfies an assertion if one is given. */
final class FileGrader implements Grader {
    private static final long LARGEST = 64 << 20;

    private final ExpectedValue<String> name;
    private final @Nullable Grader inner;

    FileGrader(Node written, AssertionReader context) {
        Node assertion = context.flattened(written, "file", "path");
        Node file = assertion.get("file");
        name = TraceGraders.name(file, context);
        inner = assertion.has("assertion") ? context.read(assertion.get("assertion")) : null;
        String declared = file.json().asString("");
        if (declared.startsWith("/") || declared.startsWith("../") || declared.contains("*")) {
            file.problem(
                    Text.quote(declared) + " cannot be the name of a kept file",
                    "name one file, relative to the trial's working folder");
        }
    }

    @Override
    public Finding grade(GraderInput subject) {
        Path path = Path.of(name.get(subject.row())).normalize();
        String shown = Text.quote(path.toString());
        Optional<KeptFile> kept = subject.trial().attempt().files().stream()
                .filter(file -> file.path().equals(path.toString()))
                .findFirst();
        if (kept.isEmpty()) {
            return absent(subject, path, shown);
        }
        String blob = kept.get().blob();
        if (kept.get().folder() || kept.get().link().isPresent()) {
            return Finding.of(false, shown + " is a folder");
        }
        if (blob == null || inner == null) {
            return Finding.of(blob != null, shown + (blob == null ? " was deleted" : " was kept"));
        }
        if (kept.get().bytes() > LARGEST) {
            return Finding.unknown(shown + " is larger than 64 MiB, which only a command grader can read");
        }
        try {
            String text = new String(Files.readAllBytes(subject.store().blobs().apply(blob)), UTF_8);
            JsonNode content = StringNode.valueOf(text.startsWith("\ufeff") ? text.substring(1) : text);
            return inner.grade(subject.with(content, GraderInput.Form.VERBATIM)).after(shown + ": ");
        } catch (IOException e) {
            throw StudyException.custody("cannot read the kept file " + shown + ": " + Text.reason(e));
        }
    }

    /** That a file was not kept shows that it was not made only if it would have been kept. */
    private static Finding absent(GraderInput subject, Path path, String shown) {
        Failure failure = subject.trial().attempt().failure();
        if (failure != null) {
            return Finding.unknown(
                    shown + " was not kept, and the trial failed before it closed: " + failure.message());
        }
        if (subject.arm().keepsChanges()) {
            return Finding.of(false, shown + " was neither added nor edited");
        }
        return subject.arm().keeps(path)
                ? Finding.of(false, "there is no file " + shown)
                : Finding.unknown("the arm does not keep " + shown + "; add it to the arm's keep");
    }
}
