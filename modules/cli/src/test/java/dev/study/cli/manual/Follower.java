package dev.study.cli.manual;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.cli.manual.Page.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does what a tutorial tells its reader to do, and fails on any block or command that it does not understand. */
final class Follower {
    private static final Pattern LINE = Pattern.compile("(.*?)(?: (>>?) (\\S+))?(?: +# exits with (\\d+))?");
    private static final Pattern ECHO = Pattern.compile("echo '([^']*)'");
    private static final Pattern STUDY = Pattern.compile("(?:\\./)?study ([\\w ./:-]+)");
    private static final Pattern GRADING = Pattern.compile("\"grading\": \"(\\w+)\"");

    private final UnaryOperator<String> localize;
    private Project project;

    /** What the latest block of commands has printed. */
    private String printed = "";

    /** {@code localize} puts the test's own address or image in place of the one that a saved file names. */
    Follower(Project project, UnaryOperator<String> localize) {
        this.project = project;
        this.localize = localize;
    }

    void follow(Page page) throws IOException {
        assertThat(page.tutorial()).as("the tutorial in %s", page.name()).isNotEmpty();
        for (Block block : page.tutorial()) {
            if (!block.excused()) {
                follow(block);
            }
        }
    }

    private void follow(Block block) throws IOException {
        Optional<String> file = block.mark("file").or(() -> block.mark("append"));
        if (file.isPresent()) {
            assertThat(block.textBefore()).as("the reader is told the file").contains("`" + file.get() + "`");
            save(file.get(), localize.apply(block.text()), block.mark("append").isPresent());
            return;
        }
        switch (block.language()) {
            case "sh" -> {
                printed = "";
                for (String line : block.text().lines().toList()) {
                    type(line);
                }
            }
            case "text" ->
                assertThat(printed.lines().toList())
                        .containsSubsequence(block.text().lines().toList());
            default -> fail("Mark this block with file=NAME, append=NAME or not-run=\"why\":%n%s", block.text());
        }
    }

    private void type(String line) throws IOException {
        Matcher parts = LINE.matcher(line);
        assertThat(parts.matches()).isTrue();
        Ran ran = run(parts.group(1));
        assertThat(ran.exit())
                .as("the exit code of %s%n%s%s", line, ran.out(), ran.err())
                .isEqualTo(parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4)));
        if (parts.group(2) == null) {
            printed += ran.out();
        } else {
            save(parts.group(3), ran.out(), parts.group(2).equals(">>"));
        }
    }

    private Ran run(String command) {
        Matcher study = STUDY.matcher(command);
        if (study.matches()) {
            Matcher grading = GRADING.matcher(printed);
            String words = grading.find() ? study.group(1).replace("GRADING", grading.group(1)) : study.group(1);
            return project.study(words.split(" +", -1));
        }
        Matcher echo = ECHO.matcher(command);
        if (echo.matches()) {
            return new Ran(0, echo.group(1) + "\n", "");
        }
        assertThat(command).as("a command that this test can run").startsWith("cd ");
        var inside = new Project(project.folder.resolve(command.substring("cd ".length())));
        assertThat(inside.folder).isDirectory();
        inside.environment.putAll(project.environment);
        project = inside;
        return new Ran(0, "", "");
    }

    private void save(String name, String text, boolean append) throws IOException {
        Path file = project.folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text, CREATE, append ? APPEND : TRUNCATE_EXISTING);
    }
}
