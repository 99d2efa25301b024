package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.capture.FolderListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text that a {@code tests} command runs, as its author wrote it. Nothing in it comes from a trial. */
final class TestSources {
    private static final long LARGEST = 4 << 20;
    private static final Pattern SOURCE = Pattern.compile(".*\\.(py|[cm]?[jt]sx?)");
    private static final Pattern DISCOVERED = Pattern.compile(".*(test|spec).*");
    private static final Pattern SHELL = Pattern.compile("#!.*\\b(ba|da)?sh\\b");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\w./@-]+");

    private final List<FolderListing.Entry> entries;
    private final String commandLine;
    private final Set<FolderListing.Entry> run = new HashSet<>();
    private final List<String> texts = new ArrayList<>();
    private final List<String> shellScripts = new ArrayList<>();
    private final Set<String> words = new LinkedHashSet<>();

    /** {@code folder} holds the hidden and the written files alone. */
    TestSources(Path folder, List<String> command, String stdin) throws IOException {
        entries = FolderListing.of(folder, each -> {});
        command.forEach(this::add);
        commandLine = String.join(" ", command);
        add(commandLine);
        add(stdin);
        follow();
        if (stdin.isBlank() && run.stream().noneMatch(TestSources::source)) {
            discover();
        }
    }

    private void add(String text) {
        texts.add(text);
        BETWEEN_WORDS
                .splitAsStream(text)
                .map(word -> word.replaceFirst("^(\\.\\.?/|/work/)+", "").replaceFirst("/$", ""))
                .forEach(words::add);
    }

    /** Adds the files that are named, by path or as a module, in what is known to run. */
    private void follow() throws IOException {
        for (int known = -1; known < run.size(); ) {
            known = run.size();
            for (FolderListing.Entry entry : entries) {
                String module = entry.name().replaceFirst("\\.\\w+$", "");
                List<String> names = List.of(module, module.replace('/', '.'), module.replaceFirst(".*/", ""));
                if (words.contains(entry.name())
                        || (source(entry) && names.stream().anyMatch(words::contains))) {
                    read(entry);
                }
            }
        }
        if (words.contains("pytest")) {
            for (FolderListing.Entry entry : entries) {
                if (entry.name().equals("conftest.py")) {
                    read(entry);
                }
            }
        }
    }

    /** A runner that is given no file finds the tests by their names, in the folders that it is given if any. */
    private void discover() throws IOException {
        List<String> folders = entries.stream()
                .filter(entry -> entry.attributes().isDirectory() && words.contains(entry.name()))
                .map(entry -> entry.name() + "/")
                .toList();
        for (FolderListing.Entry entry : entries) {
            if (source(entry)
                    && DISCOVERED.matcher(entry.fileName()).matches()
                    && (folders.isEmpty() || folders.stream().anyMatch(entry.name()::startsWith))) {
                read(entry);
            }
        }
        follow();
    }

    private void read(FolderListing.Entry entry) throws IOException {
        if (entry.attributes().isRegularFile() && entry.attributes().size() <= LARGEST && run.add(entry)) {
            String text = new String(Files.readAllBytes(entry.path()), UTF_8);
            add(text.replaceFirst("^\\uFEFF", ""));
            if (entry.name().endsWith(".sh") || SHELL.matcher(text).lookingAt()) {
                shellScripts.add(text);
            }
        }
    }

    private static boolean source(FolderListing.Entry entry) {
        return SOURCE.matcher(entry.name()).matches();
    }

    /** The command's words, standard input, and each file that those lead to. */
    List<String> texts() {
        return texts;
    }

    /** Every word of {@link #texts()}, the command's first. */
    Set<String> words() {
        return words;
    }

    /** Whether a line of a shell script begins with this program. */
    boolean calls(String program) {
        Pattern line = Pattern.compile("(?m)^(exec )?" + Pattern.quote(program) + "( |$)");
        return shellScripts.stream().anyMatch(line.asPredicate());
    }

    /** Whether the command or a shell script has Python run this module. */
    boolean runsModule(String module) {
        Pattern call = Pattern.compile(
                "(?m)^[^#\\n]*\\bpython[\\d.]*(?: +-[WX] *\\S+| +-(?!m)\\w+)*+ +-m +" + Pattern.quote(module) + "\\b");
        return call.matcher(commandLine).find() || shellScripts.stream().anyMatch(call.asPredicate());
    }

    /** The names of all the files and folders, whether they are run or not. */
    Stream<String> names() {
        return entries.stream().map(FolderListing.Entry::name);
    }
}
