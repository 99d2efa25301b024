package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.io.FixableIOException;
import dev.study.core.internal.io.Glob;
import dev.study.core.internal.io.Sha256;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a dataset's {@code file} names: paths, globs and addresses. */
public final class DatasetLocator {
    private static final Pattern ADDRESS = Pattern.compile("(?s)\\w{2,}://.*");
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern ALTERNATIVES = Pattern.compile("(?s)([^{]*)\\{([^{}]*)}(.*)");

    /** Hidden files, Excel's locks and earlier results are nobody's data. */
    private static final Pattern SKIPPED = Pattern.compile("(^|/)(\\.|~\\$|study-results/)");

    /** A file on this machine. {@code name} is its own, or the last part of its address. */
    record Located(Path path, String name, DocumentOrigin origin) {}

    /** One file, by its path or address, and the entry that led to it. */
    private record Named(Node entry, String text) {}

    private DatasetLocator() {}

    /** The files of a study's dataset, or the folders of its tasks, that lie with the study. */
    public static List<Path> localFiles(Node study) {
        Node dataset = study.get("dataset");
        Optional<HarborDataset> tasks = HarborDataset.of(dataset);
        if (tasks.isPresent()) {
            return tasks.get().folders();
        }
        return entries(dataset.json().isObject() ? dataset.get("file") : dataset).stream()
                .filter(entry -> entry.json().isString())
                .flatMap(entry -> expand(entry).stream())
                .flatMap(named -> isAddress(named.text())
                        ? Stream.of(frozenCopy(named))
                        : named.entry().textOf(named.text()).path().stream())
                .toList();
    }

    /** The files that a checked study's dataset and examples fetch, by the place where a frozen study keeps each. */
    public static Map<Path, Path> fetchedFiles(Node study, Map<String, String> environment) {
        List<Node> sources = new ArrayList<>(List.of(study.get("dataset")));
        study.get("arms").members().values().forEach(arm -> sources.add(arm.get("examples")));
        Map<Path, Path> files = new TreeMap<>();
        for (Node source : sources) {
            Node file = source.json().isObject() ? source.get("file") : source;
            List<Located> found = locate(file, source.get("sha256"), environment);
            List<Named> all = entries(file).stream()
                    .flatMap(entry -> expand(entry).stream())
                    .toList();
            for (int i = 0; i < found.size(); i++) {
                if (isAddress(all.get(i).text())) {
                    files.put(frozenCopy(all.get(i)), found.get(i).path());
                }
            }
        }
        return files;
    }

    private static Path frozenCopy(Named address) {
        return address.entry()
                .origin()
                .folder()
                .toAbsolutePath()
                .normalize()
                .resolve(".study-dataset-" + Sha256.of(address.text().getBytes(UTF_8)));
    }

    /** Whether {@code file} is a list or a pattern, however many files it finds. */
    static boolean namesSeveral(Node file, List<Located> found) {
        return file.json().isArray()
                || found.size() > 1
                || (!isAddress(file.text(""))
                        && !file.path().filter(Files::exists).isPresent());
    }

    /** Empty after noting why a file cannot be had. */
    static List<Located> locate(Node file, Node sha256, Map<String, String> environment) {
        if (file.json().isArray() && file.texts().isEmpty()) {
            file.problem(Text.quote(file.name()) + " is empty", "list at least one file");
        }
        List<List<Named>> groups =
                entries(file).stream().map(DatasetLocator::expand).toList();
        List<Named> all = groups.stream().flatMap(List::stream).toList();
        List<String> pins = entries(sha256).stream()
                .map(pin -> pin.text("").strip().toLowerCase(Locale.ROOT))
                .toList();
        if (groups.contains(List.of())) {
            return List.of();
        }
        if (sha256.present() && (pins.size() != all.size() || !pins.stream().allMatch(Sha256::isDigest))) {
            sha256.problem(
                    "sha256 must be " + Text.count(all.size(), "digest") + " of 64 hex digits",
                    "give one for each file, in their order");
            return List.of();
        }
        List<Located> found = new ArrayList<>();
        for (Named named : all) {
            Optional<String> pin = pins.isEmpty() ? Optional.empty() : Optional.of(pins.get(found.size()));
            Optional<Located> located = isAddress(named.text()) ? fetch(named, pin, environment) : local(named);
            if (located.isEmpty() || (pin.isPresent() && !fits(located.get(), pin.get(), sha256))) {
                return List.of();
            }
            if (found.stream()
                    .anyMatch(other -> other.path().equals(located.get().path()))) {
                named.entry().problem(Text.quote(named.text()) + " is in the dataset twice", "name each file once");
                return List.of();
            }
            found.add(located.get());
        }
        return found;
    }

    private static List<Node> entries(Node value) {
        return value.json().isArray() ? value.items() : value.present() ? List.of(value) : List.of();
    }

    private static boolean isAddress(String text) {
        return ADDRESS.matcher(text).matches();
    }

    private static List<Named> expand(Node entry) {
        String text = entry.text("");
        if (isAddress(text)) {
            Matcher parts = ALTERNATIVES.matcher(text);
            return parts.matches()
                    ? Stream.of(parts.group(2).split(","))
                            .map(each -> new Named(entry, parts.group(1) + each.strip() + parts.group(3)))
                            .toList()
                    : List.of(new Named(entry, text));
        }
        Optional<Path> path = entry.path();
        Matcher wildcard = WILDCARD.matcher(text);
        if (path.isEmpty() || Files.exists(path.get()) || !wildcard.find()) {
            return path.stream().map(unused -> new Named(entry, text)).toList();
        }
        String fixed = text.substring(0, text.lastIndexOf('/', wildcard.start()) + 1);
        try {
            List<Named> matches =
                    matches(entry.origin().folder().resolve(fixed), text.substring(fixed.length())).stream()
                            // Freezing moves the folder, and leaves the pattern as it is.
                            .map(match -> new Named(entry.textOf(fixed), fixed + match))
                            .toList();
            if (matches.isEmpty()) {
                entry.problem("no file matches " + Text.quote(text), relativeTo(entry));
            }
            return matches;
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            entry.problem("cannot look for " + Text.quote(text) + ": " + Text.line(Text.reason(e)), relativeTo(entry));
            return List.of();
        }
    }

    private static List<String> matches(Path folder, String glob) throws IOException {
        PathMatcher matcher = Glob.of(glob);
        int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/").length;
        try (Stream<Path> files = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(Files::isRegularFile)
                    .map(folder::relativize)
                    .filter(matcher::matches)
                    .map(Path::toString)
                    .filter(SKIPPED.asPredicate().negate())
                    .sorted()
                    .toList();
        }
    }

    private static String relativeTo(Node entry) {
        return "name a file, relative to " + entry.origin().name();
    }

    private static Optional<Located> local(Named named) {
        Node entry = named.entry();
        Path path = entry.origin().folder().resolve(named.text()).normalize();
        if (!Files.exists(path) || Files.isDirectory(path)) {
            String fault = Files.exists(path) ? " is a folder, not a file" : " does not exist";
            entry.problem("the dataset " + Text.quote(named.text()) + fault, relativeTo(entry));
            return Optional.empty();
        }
        entry.origin().referencedFiles().add(path, entry);
        return Optional.of(new Located(
                path, String.valueOf(path.getFileName()), entry.origin().beside(named.text())));
    }

    private static Optional<Located> fetch(Named named, Optional<String> pin, Map<String, String> environment) {
        // A query or a user part may hold a key.
        String shown = named.text().replaceFirst("(?s)[?#].*", "").replaceFirst("//[^/]*@", "//");
        var downloader = new DatasetDownloader(environment, line -> System.err.println(Text.printable(line)));
        DocumentOrigin study = named.entry().origin();
        try {
            return Optional.of(new Located(
                    Files.isRegularFile(frozenCopy(named))
                            ? frozenCopy(named)
                            : new DatasetCache(environment, downloader).get(downloader.address(named.text()), pin),
                    shown.substring(shown.lastIndexOf('/') + 1),
                    new DocumentOrigin(shown, study.folder(), study.problems(), study.referencedFiles())));
        } catch (IOException e) {
            named.entry()
                    .problem(
                            "cannot fetch " + Text.line(shown) + ": " + Text.line(Text.reason(e)),
                            e instanceof FixableIOException refused
                                    ? refused.fix()
                                    : "check the address and the network, or fetch it yourself and name the file");
            return Optional.empty();
        }
    }

    private static boolean fits(Located file, String pin, Node sha256) {
        try {
            String digest = Sha256.of(file.path());
            if (!digest.equals(pin)) {
                sha256.problem(
                        file.origin().name() + " has the sha256 " + digest + ", not " + pin,
                        "name the file or revision that was pinned, or pin this one");
            }
            return digest.equals(pin);
        } catch (IOException e) {
            sha256.problem("cannot read " + file.origin().name() + ": " + Text.reason(e), "check its permissions");
            return false;
        }
    }
}
