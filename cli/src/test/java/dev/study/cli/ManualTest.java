package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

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

class ManualTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)");

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return docs.filter(page -> page.toString().endsWith(".md")).toList();
        }
    }

    @Test
    void everyLinkLeadsToAPageAndHeadingThatExist() throws IOException {
        for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), pages().stream())
                .toList()) {
            for (Matcher link = LINK.matcher(Files.readString(page).replaceAll("(?s)```.*?```|`[^`\\n]*`", ""));
                    link.find(); ) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("%s in %s", link.group(), page).exists();
                if (link.group(2) != null) {
                    assertThat(anchors(target))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                }
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(pages().stream()
                        .map(page -> "(docs/" + page.getFileName())
                        .toList());
    }

    @Test
    void theReadmesOwnStudyIsSound(@TempDir Path folder) throws IOException {
        var project = new Project(folder);
        Matcher study = Pattern.compile("(?s)```yaml\\n(.*?)```").matcher(Files.readString(ROOT.resolve("README.md")));
        assertThat(study.find()).isTrue();
        project.write("study.yaml", study.group(1));
        project.write("questions.csv", "question,answer\nWhat is 2 + 2?,4\n");
        project.write("agent.py", "print(4)\n");

        assertThat(project.study("check").exits(0).json().path("trials").asInt())
                .isEqualTo(3);
    }
}
