package dev.study.drivers.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the modules beside a Python or JavaScript script that it imports by a name which is written out. */
final class Imports {
    private static final int MOST_READ = 4 << 20;
    private static final String QUOTED = "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'";

    private static final Pattern PYTHON_PROSE = Pattern.compile("(?s)\"\"\".*?\"\"\"|'''.*?'''|#[^\\n]*|" + QUOTED);
    private static final Pattern PYTHON_IMPORT = Pattern.compile(
            "(?mU)(?:^|[;:])[ \\t]*+(?:from +(\\.*)([\\w.]*) +)?import\\b[ \\t]*(?:\\(([^)]*)|([^;\\n]*))");

    /** Comments and strings are matched too, so that an import inside one is passed over. */
    private static final Pattern NODE_IMPORT = Pattern.compile("(?s)//[^\\n]*|/\\*.*?\\*/|`[^`]*`|" + QUOTED
            + "|(?<![\\w.$])(?:from|import|(?:import|require)\\s*\\()\\s*[\"']([\\w@./ -]+)[\"']");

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

    private Imports() {}

    /** What the script imports, itself or through other modules, that is not {@code held}; each with its importer. */
    static Map<Path, Path> missing(Path script, Predicate<Path> held) throws IOException {
        Map<Path, Path> missing = new LinkedHashMap<>();
        Set<Path> seen = new HashSet<>(Set.of(script));
        Queue<Path> unread = new ArrayDeque<>(seen);
        while (!unread.isEmpty()) {
            Path file = unread.remove();
            for (Path module : of(file, requireNonNull(script.getParent()))) {
                if (seen.add(module)) {
                    unread.add(module);
                    if (!held.test(module)) {
                        missing.put(module, file);
                    }
                }
            }
        }
        // A folder that is missing stands for all that it holds.
        Set<Path> all = Set.copyOf(missing.keySet());
        missing.keySet().removeIf(module -> all.contains(module.getParent()));
        return missing;
    }

    private static List<Path> of(Path file, Path home) throws IOException {
        if (!Files.isRegularFile(file)) {
            return List.of();
        }
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(MOST_READ), UTF_8);
        }
        String name = String.valueOf(file.getFileName());
        String first = text.startsWith("#!") ? text.lines().findFirst().orElseThrow() : "";
        Path folder = requireNonNull(file.getParent());
        if (name.endsWith(".py") || first.contains("python")) {
            return python(text, folder, home);
        }
        return name.matches(".*\\.[cm]?js") || first.contains("node") ? node(text, folder) : List.of();
    }

    /** Python looks in {@code home}, the folder of the script that was started, whichever module asks. */
    private static List<Path> python(String text, Path folder, Path home) {
        List<Path> modules = new ArrayList<>();
        Matcher found = PYTHON_IMPORT.matcher(PYTHON_PROSE.matcher(text).replaceAll(""));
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

    private static List<Path> node(String text, Path folder) {
        return NODE_IMPORT
                .matcher(text)
                .results()
                .flatMap(found -> Stream.ofNullable(found.group(1)))
                .filter(name -> !name.startsWith("/") && !IN_NODE.contains(name))
                .flatMap(name -> name.startsWith(".")
                        ? firstFile(folder.resolve(name).normalize(), "", ".js", ".json", "/index.js").stream()
                        : installed(name.split("/", 2)[0], folder))
                .toList();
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
