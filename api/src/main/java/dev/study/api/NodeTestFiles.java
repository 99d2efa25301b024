package dev.study.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.KeptFile;
import dev.study.grading.internal.assertion.Subject;
import dev.study.process.internal.capture.Listing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the author's test files from the helpers and the trial's own scripts, which {@code node --test} runs too. */
final class NodeTestFiles {
    private static final int MOST_READ = 1 << 20;
    private static final Pattern NAMED = Pattern.compile("(.*[/._-])?(test|spec)\\.\\w+");
    private static final Pattern DECLARES = Pattern.compile("(?m)^(await )?(test|it|describe|suite)[.(]");

    private final Path work;
    private final Set<String> trials;

    /** {@code work} holds the hidden files alone so far. */
    NodeTestFiles(Subject subject, Path work) {
        this.work = work;
        trials = subject.trial().attempt().files().stream()
                .filter(file -> !"edited".equals(file.change()))
                .map(KeptFile::path)
                .filter(name -> !work.resolve(name).toFile().exists())
                .collect(Collectors.toSet());
    }

    /** Whether a file, as a report names it, should have reported a test. */
    boolean holdsTests(String reported) throws IOException {
        String name = reported.replaceFirst("^(/work/|\\./)", "");
        if (trials.contains(name)) {
            return false;
        }
        if (NAMED.matcher(name).matches()) {
            return true;
        }
        Optional<Path> file = Listing.targetWithin(work.resolve(name), work).filter(Files::isRegularFile);
        if (file.isEmpty()) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file.get())) {
            return DECLARES.matcher(new String(in.readNBytes(MOST_READ), UTF_8)).find();
        }
    }
}
