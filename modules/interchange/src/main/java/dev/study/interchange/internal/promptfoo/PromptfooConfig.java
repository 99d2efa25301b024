package dev.study.interchange.internal.promptfoo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Glob;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A promptfoo configuration and the files that it names. No code in them is run. */
final class PromptfooConfig {
    static final String FILE = "file://";
    static final Set<String> DOCUMENTS = Set.of("yaml", "yml", "json");

    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
    private static final int MOST_REFERENCES = 1_000_000;

    final JsonNode root;
    final TranslationWarnings lost = new TranslationWarnings();
    final TranslationWarnings changed = new TranslationWarnings();
    private final Path folder;
    private final SecretRedactor keys = new SecretRedactor();
    private long resolved;

    PromptfooConfig(Path file) {
        folder = requireNonNull(file.toAbsolutePath().getParent());
        if (!DOCUMENTS.contains(extension(file))) {
            throw StudyException.config(
                    file + " is not YAML or JSON, and Study runs no code to read it\n  fix: save it as one of those");
        }
        JsonNode written = document(file);
        root = dereferenced(written, written, 0);
    }

    private JsonNode dereferenced(JsonNode node, JsonNode whole, int depth) {
        if (depth > Json.MAX_DEPTH) {
            throw StudyException.config("the configuration's $ref entries lead in a circle");
        }
        String reference = node.path("$ref").stringValueOpt().orElse("");
        if (reference.startsWith("#/") && !whole.at(reference.substring(1)).isMissingNode()) {
            JsonNode target = whole.at(reference.substring(1));
            resolved += size(target);
            if (resolved > MOST_REFERENCES) {
                throw StudyException.config("the configuration's $ref entries add more than 1,000,000 values");
            }
            JsonNode found = dereferenced(target, whole, depth + 1);
            if (found instanceof ObjectNode mapping) {
                node.properties().stream()
                        .filter(member -> !member.getKey().equals("$ref"))
                        .forEach(member ->
                                mapping.set(member.getKey(), dereferenced(member.getValue(), whole, depth + 1)));
            }
            return found;
        }
        if (node.isArray()) {
            return Json.array()
                    .addAll(node.valueStream()
                            .map(item -> dereferenced(item, whole, depth + 1))
                            .toList());
        }
        ObjectNode copy = Json.object();
        node.forEachEntry((key, value) -> copy.set(key, dereferenced(value, whole, depth + 1)));
        return node.isObject() ? copy : node;
    }

    private static long size(JsonNode node) {
        return 1 + node.valueStream().mapToLong(PromptfooConfig::size).sum();
    }

    /** A list's items, one value as the only item, or none. */
    static List<JsonNode> items(JsonNode node) {
        if (node.isMissingNode() || node.isNull()) {
            return List.of();
        }
        return node.isArray() ? node.valueStream().toList() : List.of(node);
    }

    static boolean namesFile(JsonNode node) {
        return node.isString() && node.stringValue().startsWith(FILE);
    }

    static String extension(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }

    /** The files that a reference or a pattern names, in order. Each must be of one of these kinds. */
    List<Path> files(String reference, Set<String> kinds) {
        String name = reference.startsWith(FILE) ? reference.substring(FILE.length()) : reference;
        if (name.contains("://")) {
            throw new UntranslatableException("the source " + name.substring(0, name.indexOf("://")) + "://");
        }
        if (name.indexOf('\0') >= 0) {
            throw new UntranslatableException("the file " + Text.quote(name) + ", which is no file's name");
        }
        List<Path> files = matches(name);
        if (files.isEmpty() || !files.stream().allMatch(file -> kinds.contains(extension(file)))) {
            boolean missing = files.isEmpty() && kinds.contains(extension(Path.of(name)));
            throw new UntranslatableException("the file " + Text.quote(name)
                    + (missing ? ", which is not there" : ", whose kind Study does not read here"));
        }
        return files;
    }

    private List<Path> matches(String name) {
        Matcher wild = GLOB.matcher(name);
        if (Files.isRegularFile(folder.resolve(name))) {
            return List.of(folder.resolve(name));
        }
        int cut = wild.find() ? name.lastIndexOf('/', wild.start()) + 1 : -1;
        if (cut < 0 || !Files.isDirectory(folder.resolve(name.substring(0, cut)))) {
            return List.of();
        }
        Path base = folder.resolve(name.substring(0, cut));
        String pattern = name.substring(cut);
        int depth = pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/", -1).length;
        try (Stream<Path> all = Files.walk(base, depth)) {
            PathMatcher matcher = Glob.of(pattern);
            return all.filter(file -> Files.isRegularFile(file) && matcher.matches(base.relativize(file)))
                    .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw new UntranslatableException("the files " + Text.quote(name));
        }
    }

    /** What to put before a name so that {@link #files} looks for it beside this file. */
    String folderOf(Path file) {
        String relative = folder.relativize(file.resolveSibling("")).toString();
        return relative.isEmpty() ? "" : relative + "/";
    }

    JsonNode document(Path file) {
        var origin = new DocumentOrigin(file.toString(), folder, new Problems());
        JsonNode document = DocumentReader.read(file, origin).json();
        origin.problems().throwIfAny(StudyException::config);
        if (!extension(file).equals("json")) {
            // The word itself is not shown, since it may be a key.
            AmbiguousYamlScalars.lines(file)
                    .forEach(line -> changed.add(
                            "a bare word such as True, ~, 007 or a date is text, and promptfoo may read another value",
                            file.getFileName() + ":" + line));
        }
        return document;
    }

    /** YAML or JSON that stood in a string. */
    JsonNode parse(String text, String what) {
        JsonNode json = Json.parseOrMissing(text);
        try {
            return json.isMissingNode()
                    ? DocumentReader.parse(
                                    text.getBytes(UTF_8), new DocumentOrigin("inline.yaml", folder, new Problems()))
                            .json()
                    : json;
        } catch (StudyException unreadable) {
            throw new UntranslatableException(what + ", which is not YAML or JSON");
        }
    }

    /** A file's text, without a byte order mark. */
    static String text(Path file) {
        try {
            if (Files.size(file) > DocumentReader.MAX_BYTES) {
                throw StudyException.config(file + " is larger than the limit of 16 MiB");
            }
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (java.nio.charset.CharacterCodingException e) {
            throw StudyException.config(file + " is not UTF-8 text\n  fix: save it as UTF-8");
        } catch (IOException e) {
            throw StudyException.config("cannot read " + file + ": " + Text.reason(e));
        }
    }

    static boolean isKeyName(String name) {
        return name.toLowerCase(Locale.ROOT)
                .matches(".*(api.?key|access.?key|secret|secret.?key|token|password|authorization)");
    }

    /** Remembers the keys among some settings, so that a copy of one elsewhere is masked. */
    void noteKeys(JsonNode settings) {
        settings.forEachEntry((name, value) -> {
            if (isKeyName(name) && value.isString()) {
                keys.add(value.stringValue().replaceFirst("^Bearer ", ""));
            }
        });
        settings.forEach(this::noteKeys);
    }

    String masked(String text, String place) {
        if (keys.foundIn(text)) {
            changed.add("a key is replaced by " + SecretRedactor.MASK, place);
        }
        return keys.redact(text);
    }
}
