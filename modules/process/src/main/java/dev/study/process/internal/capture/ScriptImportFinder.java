package dev.study.process.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the modules beside a Python, JavaScript, TypeScript or shell script that it loads by a name which is written out. */
public final class ScriptImportFinder {
    private static final int MOST_READ = 4 << 20;
    private static final String QUOTED = "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'";

    private static final Pattern PYTHON_PROSE = Pattern.compile("(?s)\"\"\".*?\"\"\"|'''.*?'''|#[^\\n]*|" + QUOTED);
    private static final Pattern PYTHON_IMPORT = Pattern.compile(
            "(?mU)(?:^|[;:])[ \\t]*+(?:from +(\\.*)([\\w.]*) +)?import\\b[ \\t]*(?:\\(([^)]*)|([^;\\n]*))");

    private static final Pattern PYTHON_CALL =
            Pattern.compile("(?U)\\b(?:import_module|__import__)\\(\\s*[\"'](\\w[\\w.]*)[\"']");

    /** Comments and strings are matched too, so that an import inside one is passed over. */
    private static final Pattern NODE_IMPORT = Pattern.compile("(?s)//[^\\n]*|/\\*.*?\\*/|`[^`]*`|" + QUOTED
            + "|(?<![\\w.$])(?:from|import|(?:import|require)\\s*\\()\\s*[\"']([^\"'\\n\\x00]+)[\"']");

    /** A script after a folder that the shell works out, as in {@code "$DIR"/lib.sh}, or a line of comment. */
    private static final Pattern SHELL_SCRIPT = Pattern.compile(
            "(?m)^[ \\t]*+#.*|(?:[)}`]|\\$\\w++)\"?/(\\w[\\w./-]{0,200}\\.(?:sh|bash|py|[cm]?[jt]s))(?![\\w.])");

    /** Node takes its own, although packages of these names are often installed. */
    private static final Set<String> IN_NODE = Set.of(
            "assert",
            "buffer",
            "crypto",
            "events",
            "fs",
            "http",
            "https",
            "os",
            "path",
            "process",
            "punycode",
            "querystring",
            "stream",
            "string_decoder",
            "url",
            "util",
            "zlib");

    private ScriptImportFinder() {}

    /**
     * What the script imports, itself or through other modules; each with its importer. A folder is an installed package,
     * or one that holds it.
     */
    public static Map<Path, Path> of(Path script) throws IOException {
        // Interpreters look beside the file that a link leads to.
        Path folder = requireNonNull(script.getParent());
        Path start = folder.resolve(folder.toRealPath().relativize(script.toRealPath()))
                .normalize();
        Map<Path, Path> importers = new LinkedHashMap<>();
        Queue<Path> unread = new ArrayDeque<>(List.of(start));
        while (!unread.isEmpty()) {
            Path file = unread.remove();
            for (Path module : direct(file, requireNonNull(start.getParent()))) {
                if (!module.equals(start) && importers.putIfAbsent(module, file) == null) {
                    unread.add(module);
                }
            }
        }
        return importers;
    }

    private static List<Path> direct(Path file, Path home) throws IOException {
        if (!Files.isRegularFile(file)) {
            return List.of();
        }
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(MOST_READ), UTF_8).replace("\uFEFF", "");
        }
        String name = String.valueOf(file.getFileName());
        String first = text.startsWith("#!") ? text.lines().findFirst().orElseThrow() : "";
        Path folder = requireNonNull(file.getParent());
        if (name.endsWith(".py") || first.contains("python")) {
            return python(text, folder, home);
        }
        if (name.endsWith(".sh") || name.endsWith(".bash") || first.matches(".*\\b(ba|da|z)?sh\\b.*")) {
            return shell(text, folder);
        }
        return name.matches(".*\\.[cm]?[jt]sx?") || first.contains("node") ? node(text, folder) : List.of();
    }

    /** Python looks in {@code home}, the folder of the script that was started, whichever module asks. */
    private static List<Path> python(String text, Path folder, Path home) {
        List<Path> modules = new ArrayList<>();
        var code = new StringBuilder(PYTHON_PROSE.matcher(text).replaceAll("").replaceAll("\\\\\\R", " "));
        PYTHON_CALL
                .matcher(text)
                .results()
                .forEach(call -> code.append("\nimport ").append(call.group(1)));
        Matcher found = PYTHON_IMPORT.matcher(code);
        while (found.find()) {
            int dots = Objects.toString(found.group(1), "").length();
            Path base =
                    dots == 0 ? home : folder.resolve("../".repeat(dots - 1)).normalize();
            for (String name : Objects.toString(found.group(3), found.group(4)).split(",", -1)) {
                Path place = base;
                String dotted = Objects.toString(found.group(2), "") + "."
                        + name.strip().split("\\s", 2)[0];
                for (String part : dotted.split("\\.", -1)) {
                    if (part.matches("(?U)\\w+")) {
                        place = place.resolve(part);
                        firstFile(place, "/__init__.py", ".py").ifPresent(modules::add);
                    }
                }
            }
        }
        return modules;
    }

    /** A Python script that it starts has its own folder as home. */
    private static List<Path> shell(String text, Path folder) throws IOException {
        List<Path> scripts = new ArrayList<>();
        Matcher found = SHELL_SCRIPT.matcher(text);
        while (found.find()) {
            Path script = folder.resolve(Objects.toString(found.group(1), "")).normalize();
            if (Files.isRegularFile(script)) {
                scripts.add(script);
                if (script.toString().endsWith(".py")) {
                    scripts.addAll(of(script).keySet());
                }
            }
        }
        return scripts;
    }

    private static List<Path> node(String text, Path folder) {
        return NODE_IMPORT
                .matcher(text)
                .results()
                .flatMap(found -> Stream.ofNullable(found.group(1)))
                .filter(name -> !name.startsWith("/") && !IN_NODE.contains(name))
                .flatMap(name -> name.startsWith(".")
                        ? relative(folder.resolve(name).normalize()).stream()
                        : installed(name.replaceFirst("^((?:@[^/]*/)?[^/]*).*", "$1"), folder))
                .toList();
    }

    /** TypeScript names a module by the file that it is compiled to. */
    private static Optional<Path> relative(Path named) {
        return firstFile(named, "", ".js", ".json", ".ts", ".tsx", ".jsx", "/index.js", "/index.ts")
                .or(() -> firstFile(Path.of(named.toString().replaceFirst("js(x?)$", "ts$1")), "", "x"));
    }

    /** The nearest {@code node_modules} with a package, and the package. One at the very root is the machine's. */
    private static Stream<Path> installed(String name, Path folder) {
        return Stream.iterate(folder, place -> place.getParent() != null, Path::getParent)
                .map(place -> place.resolve("node_modules"))
                .filter(packages -> Files.isDirectory(packages.resolve(name)))
                .limit(1)
                .flatMap(packages -> Stream.of(packages, packages.resolve(name)));
    }

    private static Optional<Path> firstFile(Path stem, String... endings) {
        return Stream.of(endings)
                .map(ending -> Path.of(stem + ending))
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
