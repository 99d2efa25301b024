package dev.study.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.SchemasTest;
import dev.study.cli.manual.Page.Block;
import dev.study.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)");

    static List<Page> pagesAndExamples() throws IOException {
        try (Stream<Path> examples = Files.list(Repository.ROOT.resolve("examples"))) {
            Stream<Page> readmes = examples.map(folder -> new Page("examples/" + folder.getFileName() + "/README.md"))
                    .filter(page -> Files.exists(page.file()));
            return Stream.concat(Page.manual().stream(), readmes).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pagesAndExamples")
    void everyLinkLeadsToAPageAndHeadingThatExist(Page page) {
        for (Matcher link = LINK.matcher(page.prose().replaceAll("`[^`\\n]*`", "")); link.find(); ) {
            Path target = link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
            assertThat(target).as("%s in %s", link.group(), page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(new Page(target.toString())))
                        .as("%s in %s", link.group(), page)
                        .contains(link.group(2));
            }
        }
    }

    private static List<String> anchors(Page page) {
        return page.prose()
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        assertThat(new Page("README.md").text())
                .contains(Page.manual().stream()
                        .filter(page -> page.name().startsWith("docs/"))
                        .map(page -> "(" + page.name())
                        .toList());
    }

    @Test
    void everyGuideHasAtMost700Words() throws IOException {
        assertThat(Page.manual())
                .filteredOn(Page::isGuide)
                .isNotEmpty()
                .allSatisfy(guide -> assertThat(guide.text().split("\\s+").length)
                        .as(guide.name())
                        .isLessThanOrEqualTo(700));
    }

    /** A tutorial's files are left out, since TutorialsTest runs them. */
    @ParameterizedTest
    @MethodSource("pagesAndExamples")
    void everyYamlBlockIsPartOfAStudyOrOfAManifest(Page page) {
        for (Block block : page.blocks()) {
            if (block.language().equals("yaml") && block.marks().isEmpty()) {
                JsonNode part = SchemasTest.parse(block.text());
                if (!SchemasTest.schema("study").validate(part).isEmpty()) {
                    var manifest = (ObjectNode) SchemasTest.parse("targets: [{id: spec, path: SPEC.md}]");
                    assertThat(SchemasTest.schema("manifest").validate(manifest.setAll((ObjectNode) part)))
                            .as(
                                    "%s%s",
                                    block.text(), SchemasTest.schema("study").validate(part))
                            .isEmpty();
                }
            }
        }
    }

    @Test
    void theReadmesOwnStudyIsSound(@TempDir Path folder) {
        var project = new Project(folder);
        Block study = new Page("README.md")
                .blocks().stream()
                        .filter(block -> block.language().equals("yaml"))
                        .findFirst()
                        .orElseThrow();
        project.write("study.yaml", study.text());
        project.write("questions.csv", "question,answer\nWhat is 2 + 2?,4\n");
        project.write("agent.py", "print(4)\n");

        assertThat(project.study("check").exits(0).json().path("trials").asInt())
                .isEqualTo(3);
    }
}
