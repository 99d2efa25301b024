package dev.study.process.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.HashedFile;
import dev.study.process.internal.capture.ScriptImportFinder;
import dev.study.spi.FileLeftOutOfCapture;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A declared command line. A word that names a file relative to the declaration is made absolute, and the file is
 * captured, with what it imports. A word with a template is filled from the row and stays one word, which is never taken for a file.
 */
public final class DeclaredCommand {
    private static final List<String> SYSTEM_FOLDERS =
            List.of("/usr", "/bin", "/sbin", "/opt/homebrew", "/nix/store", "/System");
    private static final Pattern INTERPRETER = Pattern.compile("python[\\d.]*|node|sh|bash|ruby|perl");
    private static final Pattern SCRIPT = Pattern.compile("[^-\\s]\\S*\\.(py|[cm]?js|ts|sh|rb|pl)");
    private static final Set<String> PLAIN_FLAGS = Set.of("-u", "-B", "-I");

    /**
     * @param actual what the child is given, unless the template has fields
     * @param portable what the fingerprint holds
     */
    private record Word(FieldTemplate template, String actual, String portable) {}

    private final Path folder;
    private final String searchPath;
    private final boolean filledFolder;
    private final boolean inContainer;
    private final List<Word> words = new ArrayList<>();
    private final Map<String, HashedFile> files = new TreeMap<>();
    private final Set<Path> named = new LinkedHashSet<>();
    private final Set<Path> modules = new LinkedHashSet<>();
    private final Map<String, String> host = new TreeMap<>();

    private DeclaredCommand(Node node, String searchPath, boolean filledFolder, boolean inContainer) {
        this.inContainer = inContainer;
        this.folder = node.origin().folder().toAbsolutePath().normalize();
        this.searchPath = searchPath;
        this.filledFolder = filledFolder;
    }

    /** Reads a command that starts in an empty folder. Mistakes are noted on the node. */
    public static DeclaredCommand read(Node node, Map<String, String> environment) {
        return read(node, environment, false);
    }

    /**
     * @param environment gives the {@code PATH} in which the program is looked up
     * @param filledFolder whether the working folder will have files, so that a missing one may be there by then
     */
    public static DeclaredCommand read(Node node, Map<String, String> environment, boolean filledFolder) {
        return read(node, new DeclaredCommand(node, ExecutableFinder.searchPath(environment), filledFolder, false));
    }

    /** Reads a command for a container. A word names a file of the study's if there is one, and else the image's. */
    public static DeclaredCommand inContainer(Node node) {
        return read(node, new DeclaredCommand(node, "", true, true));
    }

    private static DeclaredCommand read(Node node, DeclaredCommand argv) {
        if (node.json().isString()) {
            String typed = Text.line(Text.shorten(node.text("").strip(), 200));
            node.problem(
                    Text.quote(node.name()) + " must be a list of words, since no shell reads it",
                    typed.matches("[\\w./ =-]+")
                            ? "write [" + typed.replaceAll(" +", ", ") + "]"
                            : "write [program, argument, ...], or [sh, -c, \"...\"] for a shell");
        } else if (!node.present() || (node.json().isArray() && node.json().isEmpty())) {
            node.problem(Text.quote(node.name()) + " names no program", "write it like [python3, agent.py]");
        } else {
            List<String> texts = node.texts();
            for (int i = 0; i < texts.size(); i++) {
                argv.add(node.items().get(i), texts.get(i));
            }
        }
        return argv;
    }

    /** The program, for messages. */
    public String program() {
        return words.isEmpty() ? "" : words.get(0).portable();
    }

    /** The words that name fields. */
    public List<FieldTemplate> templates() {
        return words.stream()
                .map(Word::template)
                .filter(template -> !template.fields().isEmpty())
                .toList();
    }

    /** The words to start it with. {@code values} gives each field of a template. */
    public List<String> render(Function<String, JsonNode> values) {
        return words.stream()
                .map(word -> word.template().fields().isEmpty()
                        ? word.actual()
                        : Json.text(word.template().render(values)))
                .toList();
    }

    /** The words, without the places where their files lie on this machine. */
    public JsonNode definition() {
        return Json.of(words.stream().map(Word::portable).toList());
    }

    /** Digests of the files that it names or imports: by relative name, or by file name for an absolute path to somewhere else. */
    public Map<String, String> captured() {
        Map<String, String> digests = new TreeMap<>();
        files.forEach((name, file) -> digests.put(name, file.digest()));
        return digests;
    }

    /** Where its program and the files that it names lie. */
    public List<Path> paths() {
        Stream<Path> program = words.stream()
                .limit(1)
                .map(Word::actual)
                .filter(word -> word.startsWith("/"))
                .map(Path::of);
        return Stream.concat(program, named.stream()).toList();
    }

    /** Where the files lie that it names and captures. */
    public List<Path> files() {
        return List.copyOf(named);
    }

    /** Where the modules lie that its scripts import from beside themselves. */
    public List<Path> modules() {
        return List.copyOf(modules);
    }

    /** The digest of the program, by its name, when it belongs to the system. */
    public Map<String, String> host() {
        return Collections.unmodifiableMap(host);
    }

    /** The name of a captured file that is no longer as it was. */
    public Optional<String> changed() {
        return files.entrySet().stream()
                .filter(file -> file.getValue().changed())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private void add(Node item, String text) {
        var template = new FieldTemplate(item);
        Word word = new Word(template, text, text);
        try {
            if (text.contains("\0")) {
                item.problem("a word holds a NUL character, which no program can be given", "remove it");
            } else if (!template.fields().isEmpty()) {
                if (words.isEmpty()) {
                    item.problem(
                            "the program cannot come from a template",
                            "name the program, and pass the field as an argument");
                }
            } else if (inContainer) {
                Path file = folder.resolve(text);
                boolean own = !text.startsWith("/") || (file.startsWith(folder) && folder.getNameCount() > 0);
                word = own && Files.isRegularFile(file) ? capture(word, file.normalize()) : word;
            } else {
                word = words.isEmpty() ? readProgram(word) : readArgument(word);
            }
        } catch (IOException | InvalidPathException e) {
            item.problem(Text.quote(text) + " cannot be read: " + Text.reason(e), "name a file that you may read");
        }
        words.add(word);
    }

    private Word readProgram(Word word) throws IOException {
        String text = word.actual();
        Node item = word.template().source();
        Path beside = folder.resolve(text);
        Optional<Path> found = Optional.of(beside)
                .filter(ExecutableFinder::runnable)
                .or(() -> ExecutableFinder.find(text, searchPath, Path.of("")));
        if (found.isPresent() && (!text.contains("/") || found.get().equals(beside))) {
            Path program = found.get();
            if (!ofSystem(program)) {
                return capture(word, program);
            }
            String name = Path.of(text).isAbsolute() ? String.valueOf(program.getFileName()) : text;
            host.put(name, Files.isReadable(program) ? Sha256.of(program) : "unreadable");
            return new Word(word.template(), program.toString(), name);
        }
        if (Files.isRegularFile(beside)) {
            item.problem(
                    Text.quote(text) + " is not executable",
                    "run chmod +x on it, or put its interpreter first, as in [python3, agent.py]");
        } else if (text.contains(" ")) {
            item.problem(
                    "there is no program " + Text.quote(text), "put a comma between words, as in [python3, agent.py]");
        } else if (!text.contains("/")) {
            item.problem("there is no program " + Text.quote(text) + " on the PATH", "install it, or give its path");
        } else if (!filledFolder || text.startsWith("/") || text.startsWith("~")) {
            item.problem(
                    "there is no program " + Text.quote(text),
                    "give its path, relative to " + item.origin().name());
        }
        return word;
    }

    private boolean ofSystem(Path program) throws IOException {
        Path real = program.toRealPath();
        boolean onPath = Arrays.stream(searchPath.split(":"))
                .anyMatch(place -> Path.of(place).equals(program.getParent()));
        boolean installed = SYSTEM_FOLDERS.stream().anyMatch(real::startsWith);
        // A study may itself lie under /usr, or at the root with the whole system below it.
        boolean own = real.startsWith(folder.toRealPath()) && folder.getNameCount() > 0;
        return (onPath || installed) && !own;
    }

    private Word readArgument(Word word) throws IOException {
        String text = word.actual();
        Path file = folder.resolve(text);
        if (Files.isRegularFile(file) && !file.startsWith("/dev") && !file.startsWith("/proc")) {
            return capture(word, file);
        }
        if (isScript(text) && (!filledFolder || text.startsWith("/"))) {
            Node item = word.template().source();
            item.problem(
                    "there is no file " + Text.quote(text),
                    "give its path, relative to " + item.origin().name());
        }
        return text.startsWith(folder + "/") ? new Word(word.template(), text, "./" + folder.relativize(file)) : word;
    }

    /** Whether the next word stands where an interpreter expects its script. */
    private boolean isScript(String text) {
        return SCRIPT.matcher(text).matches()
                && INTERPRETER
                        .matcher(program().substring(program().lastIndexOf('/') + 1))
                        .matches()
                && words.stream().skip(1).allMatch(word -> PLAIN_FLAGS.contains(word.actual()));
    }

    /** A program in some other {@code bin}, such as an interpreter, does not work apart from the rest of its install. */
    private boolean installed(Word word, Path program) {
        return !word.actual().contains("/")
                ? !program.startsWith(folder)
                : word.actual().startsWith("/")
                        && !program.startsWith(folder)
                        && requireNonNull(program.getParent()).endsWith("bin");
    }

    private Word capture(Word word, Path file) throws IOException {
        Path plain = file.normalize();
        Node item = word.template().source();
        String name = hash(item, file);
        named.add(file);
        if (words.isEmpty() && installed(word, plain)) {
            item.origin()
                    .referencedFiles()
                    .skip(List.of(
                            new FileLeftOutOfCapture(name, "it is an installed program: hashed, but never copied")));
        } else {
            item.origin().referencedFiles().add(file, item);
            captureImports(item, plain);
        }
        // Tidying "link/.." would lead to another file than the one that was hashed.
        return new Word(word.template(), (word.actual().contains("..") ? file : plain).toString(), name);
    }

    /** An installed package may be huge, or write in its own folder, so its package.json stands for it. */
    private void captureImports(Node item, Path script) throws IOException {
        for (Path module : ScriptImportFinder.of(script).keySet()) {
            if (Files.isRegularFile(module)) {
                hash(item, module);
                modules.add(module);
                item.origin().referencedFiles().add(module, item);
            } else if (Files.isRegularFile(module.resolve("package.json"))) {
                hash(item, module.resolve("package.json"));
            }
        }
    }

    /** Gives the name under which the file is captured. */
    private String hash(Node item, Path file) throws IOException {
        Path plain = file.normalize();
        String base = FileTreeSnapshot.name(item, plain);
        String name = base;
        for (int copy = 2;
                files.containsKey(name) && !files.get(name).path().normalize().equals(plain);
                copy++) {
            name = base + " (" + copy + ")";
        }
        files.put(name, HashedFile.of(file));
        return name;
    }
}
