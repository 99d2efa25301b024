package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.KeptFile;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the author's test files from the helpers and the trial's own scripts, which {@code node --test} runs too. */
final class NodeJsTestFileClassifier {
    private static final int MOST_READ = 1 << 20;
    private static final Pattern NAMED = Pattern.compile("(.*[/._-])?(test|spec)\\.\\w+");
    private static final Pattern DECLARES = Pattern.compile("(?m)^(await )?(test|it|describe|suite)[.(]");

    private final Path work;
    private final Set<String> trials;
    private final Set<String> hidden;

    /** {@code work} holds the hidden files alone so far. */
    NodeJsTestFileClassifier(GraderInput subject, Path work) throws IOException {
        this.work = work;
        hidden = FolderListing.of(work, folder -> {}).stream()
                .map(FolderListing.Entry::name)
                .collect(Collectors.toSet());
        trials = subject.trial().attempt().files().stream()
                .filter(file -> !"edited".equals(file.change()))
                .map(KeptFile::path)
                .filter(name -> !hidden.contains(name))
                .collect(Collectors.toSet());
    }

    Set<String> hidden() {
        return hidden;
    }

    /** What it means that a file, as a report names it, reported no test. Nothing, if it had none to report. */
    Optional<Finding> findingForNoTests(String reported) throws IOException {
        String name = reported.replaceFirst("^(/work/|\\./)", "");
        if (trials.contains(name)) {
            return Optional.empty();
        }
        String source = source(name);
        if (!NAMED.matcher(name).matches() && !DECLARES.matcher(source).find()) {
            return Optional.empty();
        }
        String what = Text.quote(reported) + " ended without reporting a test";
        if (source.isEmpty()
                || source.contains("node:test")
                || DECLARES.matcher(source).find()) {
            return Optional.of(Finding.of(false, what));
        }
        // A plain script of assertions looks the same whether it ran to its end or not. One that the trial could read
        // is not what the verdict rests on.
        return hidden.contains(name)
                ? Optional.of(Finding.unknown(what + "; use node:test in it, or {{proof}} in place of junit"))
                : Optional.empty();
    }

    private String source(String name) throws IOException {
        Optional<Path> file =
                FolderListing.targetWithin(work.resolve(name), work).filter(Files::isRegularFile);
        if (file.isEmpty()) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file.get())) {
            return new String(in.readNBytes(MOST_READ), UTF_8);
        }
    }
}
