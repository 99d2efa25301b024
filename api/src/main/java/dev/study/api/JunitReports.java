package dev.study.api;

import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.grading.internal.assertion.Finding;
import dev.study.process.internal.capture.Listing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import javax.xml.stream.XMLStreamException;

/** The {@code junit} of a {@code tests} assertion: a report, a glob of them, or a folder of them. */
final class JunitReports {
    private static final long LARGEST = 64 << 20;

    private final String declared;
    private final PathMatcher matcher;

    JunitReports(Node node) {
        declared = TestsAssertion.inside(node.text(""), node);
        PathMatcher read = path -> false;
        try {
            read = FileSystems.getDefault().getPathMatcher("glob:" + declared.replace("**/", "{**/,}") + "{,/**.xml}");
        } catch (PatternSyntaxException e) {
            node.problem(
                    Text.quote(declared) + " is not a glob: " + e.getDescription(), "write one like reports/*.xml");
        }
        matcher = read;
    }

    /** Removes every report that is there before the run, so that whatever is read afterwards is that run's. */
    void clear(Path work) throws IOException {
        for (Path file : find(work)) {
            Files.delete(file);
        }
    }

    /** Links are not followed, since the tested code chooses where they lead. */
    private List<Path> find(Path work) throws IOException {
        return Listing.of(
                        work,
                        folder -> folder.toFile().setReadable(true),
                        entry -> entry.attributes().isDirectory() || matcher.matches(work.relativize(entry.path())))
                .stream()
                .filter(entry -> entry.attributes().isRegularFile())
                .map(Listing.Entry::path)
                .toList();
    }

    /** Whether this run's reports show tests, and no failure. Whatever keeps them from being read is the run's doing. */
    Finding judge(Path work, NodeTestFiles nodeFiles) {
        long passed = 0;
        try {
            List<Path> reports = find(work);
            if (reports.isEmpty()) {
                return Finding.of(false, "the run wrote no report " + Text.quote(declared));
            }
            for (Path report : reports) {
                if (Files.size(report) > LARGEST) {
                    return Finding.of(false, "a report is larger than 64 MiB");
                }
                JunitReport tally = read(report);
                if (tally.failed() != null) {
                    return Finding.of(false, "the report has a failure in " + Text.quote(tally.failed()));
                }
                for (String file : tally.files()) {
                    Optional<Finding> silence = nodeFiles.silence(file);
                    if (silence.isPresent()) {
                        return silence.get();
                    }
                }
                passed += tally.passed();
            }
        } catch (IOException | XMLStreamException e) {
            return Finding.of(false, Text.quote(declared) + " cannot be read as JUnit XML");
        }
        return Finding.of(
                passed > 0, passed > 0 ? Text.count(passed, "test") + " passed" : "the report has no test that ran");
    }

    private static JunitReport read(Path report) throws IOException, XMLStreamException {
        try (InputStream in = Files.newInputStream(report, LinkOption.NOFOLLOW_LINKS)) {
            return JunitReport.read(in);
        }
    }
}
