package dev.study.grading.internal.hiddentests;

import dev.study.core.internal.io.Glob;
import dev.study.grading.internal.assertion.Finding;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import javax.xml.stream.XMLStreamException;

/**
 * Finds and judges the reports that the {@code junit} of a {@code tests} assertion names: one report, a glob of them,
 * or a folder of them.
 */
final class JunitReportCheck {
    private static final long LARGEST = 64 << 20;

    private final String declared;
    private final PathMatcher matcher;

    JunitReportCheck(Node node) {
        declared = TestsAssertion.inside(node.text(""), node);
        PathMatcher read = path -> false;
        try {
            read = Glob.of(declared + "{,/**.xml}");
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
        return FolderListing.of(
                        work,
                        folder -> folder.toFile().setReadable(true),
                        entry -> entry.attributes().isDirectory() || matcher.matches(work.relativize(entry.path())))
                .stream()
                .filter(entry -> entry.attributes().isRegularFile())
                .map(FolderListing.Entry::path)
                .toList();
    }

    /** @param results empty when the reports could not be read */
    record Reading(Finding finding, TestResults results, boolean byNode) {
        static Reading of(String fault) {
            return new Reading(Finding.of(false, fault), new TestResults(List.of()), false);
        }
    }

    /** Whether this run's reports show a pass. Whatever keeps them from being read is the run's doing. */
    Reading judge(Path work, NodeJsTestFileClassifier nodeFiles, List<String> skips, List<String> required) {
        try {
            List<Path> reports = find(work);
            if (reports.isEmpty()) {
                return Reading.of("the run wrote no report " + Text.quote(declared));
            }
            List<ParsedJunitReport.Case> cases = new ArrayList<>();
            Optional<Finding> silence = Optional.empty();
            boolean byNode = false;
            long bytes = 0;
            for (Path file : reports) {
                bytes += Files.size(file);
                if (bytes > LARGEST) {
                    return Reading.of("the reports are larger than 64 MiB");
                }
                ParsedJunitReport report = read(file);
                cases.addAll(report.cases());
                byNode |= report.byNode();
                for (String silent : report.files()) {
                    silence = silence.isPresent() ? silence : nodeFiles.findingForNoTests(silent);
                }
            }
            var results = new TestResults(cases);
            Finding finding = results.judge(skips, required);
            boolean failed = cases.stream().anyMatch(ParsedJunitReport.Case::failed);
            return new Reading(failed ? finding : silence.orElse(finding), results, byNode);
        } catch (IOException | XMLStreamException e) {
            return Reading.of(Text.quote(declared) + " cannot be read as JUnit XML");
        }
    }

    private static ParsedJunitReport read(Path report) throws IOException, XMLStreamException {
        try (InputStream in = Files.newInputStream(report, LinkOption.NOFOLLOW_LINKS)) {
            return ParsedJunitReport.read(in);
        }
    }
}
