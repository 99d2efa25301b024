package dev.study.cli.manual;

import static dev.study.testkit.Repository.ROOT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual, by its path in the repository. */
record Page(String name) {

    private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)([^\\n]*)\\n(.*?)^```$");
    private static final Pattern TRY_IT = Pattern.compile("(?ms)^## Try it$.*?(?=^## |\\z)");

    /** {@code marks} is what follows the language on the fence, which a reader does not see. */
    record Block(String language, String marks, String text, String textBefore) {
        Optional<String> mark(String key) {
            Matcher mark =
                    Pattern.compile(" " + key + "=(\"[^\"]+\"|[^\"\\s]+)").matcher(marks);
            return mark.find() ? Optional.of(mark.group(1)) : Optional.empty();
        }

        boolean excused() {
            return mark("not-run").isPresent();
        }
    }

    /** The README and all under docs. */
    static List<Page> manual() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md"),
                            docs.map(file -> ROOT.relativize(file).toString()))
                    .filter(name -> name.endsWith(".md"))
                    .sorted()
                    .map(Page::new)
                    .toList();
        }
    }

    boolean isGuide() {
        return name.startsWith("docs/guides/");
    }

    Path file() {
        return ROOT.resolve(name);
    }

    String text() {
        try {
            return Files.readString(file());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String prose() {
        return FENCE.matcher(text()).replaceAll("");
    }

    List<Block> blocks() {
        return blocks(text());
    }

    private static List<Block> blocks(String text) {
        List<Block> blocks = new ArrayList<>();
        int end = 0;
        for (MatchResult fence : FENCE.matcher(text).results().toList()) {
            blocks.add(new Block(fence.group(1), fence.group(2), fence.group(3), text.substring(end, fence.start())));
            end = fence.end();
        }
        return blocks;
    }

    /** The blocks that a reader is meant to follow as typed. A reference page has none. */
    List<Block> tutorial() {
        if (name.equals("README.md") || isGuide()) {
            return blocks();
        }
        Matcher section = TRY_IT.matcher(text());
        return section.find() ? blocks(section.group()) : List.of();
    }
}
