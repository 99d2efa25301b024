package dev.study.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.LiteralCredentialCheck;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the bundle layout, in which many studies share one adapter's scenarios and profiles, into the tree that a
 * single file would give. Every part keeps its own file and line.
 */
public final class MultiStudyBundleReader {
    /** The key that marks a bundle's study, and stays in its tree. */
    public static final String DRIVER = "driver";

    private static final String FOLDER = "studies";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_]([\\w.-]{0,98}[\\w-])?");
    private static final Pattern WINDOWS_DEVICE = Pattern.compile("(?i)(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");

    private final Node study;

    private MultiStudyBundleReader(Node study) {
        this.study = study;
    }

    /** Where the study that {@code given} names would lie, if it is a bundle's: {@code memory} is in {@code studies/memory}. */
    public static Optional<Path> studyFile(Path given) {
        return Optional.ofNullable(given.getFileName())
                .filter(name -> portable(name.toString()))
                .map(name -> given.resolveSibling(FOLDER).resolve(name).resolve("study.json"));
    }

    /** The whole declaration. It holds the one profile that is asked for, or {@code local} if there is one. */
    public static Node read(Node study, @Nullable String profile) {
        Node whole = new MultiStudyBundleReader(study).assemble(profile);
        // What is missing here would only be reported again, in a single file's words.
        if (!whole.has("arms") || !whole.has("scenarios")) {
            throw StudyException.config(study.origin().problems().describe());
        }
        return whole;
    }

    private Node assemble(@Nullable String profile) {
        study.only(
                "name",
                "version",
                "question",
                "purpose",
                DRIVER,
                "arms",
                "scenarios",
                "order",
                "repetitions",
                "retries",
                "onFailure",
                "concurrency",
                LiteralCredentialCheck.KEY,
                "rubric");
        Path folder = study.origin().folder().normalize();
        requireNamed(
                study.required("name", String.valueOf(folder.getFileName())),
                String.valueOf(folder.getFileName()),
                "folder");
        requireNoLink(study, folder.resolve(Path.of(study.origin().name()).getFileName()));
        Node rubric = study.required("rubric", "rubric.json");
        name(rubric).ifPresent(file -> requireNoLink(rubric, folder.resolve(file)));
        Node whole = study.without("arms").without("scenarios");
        Optional<String> driver = name(study.get(DRIVER));
        if (driver.isEmpty()) {
            return whole;
        }
        String shared = "../" + driver.get() + "/";
        Optional<Node> settings = profile(shared, profile);
        var chosen = new BundleProfile(
                settings.orElse(study.mappingOf(Map.of())),
                folder.resolve(shared + "profiles").normalize());
        whole = whole.with(
                "profiles",
                study.mappingOf(settings.map(one -> Map.of(requireNonNullElse(profile, "local"), chosen.overrides()))
                        .orElse(Map.of())));
        Optional<Node> adapter = file(study.get(DRIVER), shared + "adapter.json");
        if (adapter.isPresent()) {
            whole = whole.with("arms", arms(chosen.arm(adapter.get())));
        }
        List<Node> scenarios = new ArrayList<>();
        Node ids = study.required("scenarios", "[first]");
        for (Node id : ids.items()) {
            name(id).flatMap(name -> file(id, shared + "scenarios/" + name + ".json"))
                    .ifPresent(scenario -> {
                        requireNamed(scenario.required("id", id.text("")), id.text(""), "file");
                        scenarios.add(scenario);
                    });
        }
        return ids.json().isArray() && scenarios.size() == ids.items().size()
                ? whole.with("scenarios", ids.listOf(scenarios))
                : whole;
    }

    private Node arms(Node adapter) {
        Node names = study.required("arms", "[first, second]");
        Map<String, Node> arms = new LinkedHashMap<>();
        for (Node name : names.items()) {
            if (arms.put(name.text(""), adapter) != null) {
                name.problem("duplicate arm " + Text.quote(name.text("")), "name each arm once");
            }
        }
        return names.mappingOf(arms);
    }

    private Optional<Node> profile(String shared, @Nullable String asked) {
        String name = requireNonNullElse(asked, "local");
        if (!portable(name)) {
            study.problem(Text.quote(name) + " cannot be a profile's name", "use letters, digits, _, - and dots");
            return Optional.empty();
        }
        String path = shared + "profiles/" + name + ".json";
        if (asked == null
                && !Files.exists(study.origin().folder().resolve(path).normalize(), LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        Optional<Node> profile = file(study.get(DRIVER), path, "../..");
        profile.ifPresent(found -> requireNamed(found.required("name", name), name, "file"));
        return profile;
    }

    private Optional<Node> file(Node naming, String relative) {
        return file(naming, relative, relative + "/..");
    }

    /** The paths in the file start at {@code base}. Both are relative to the study's folder. */
    private Optional<Node> file(Node naming, String relative, String base) {
        DocumentOrigin own = study.origin();
        var origin = new DocumentOrigin(
                own.beside(relative).name(),
                own.folder().resolve(base).normalize(),
                own.problems(),
                own.referencedFiles());
        Path file = study.origin().folder().resolve(relative).normalize();
        if (!requireNoLink(naming, file)) {
            return Optional.empty();
        }
        if (!Files.isRegularFile(file)) {
            naming.problem(origin.name() + " does not exist", "add that file, or mend the name");
            return Optional.empty();
        }
        Node part = DocumentReader.read(file, origin);
        origin.referencedFiles().declares(file, part.json());
        return Optional.of(part);
    }

    /** Looks at every step from the bundle's own folder down. */
    private boolean requireNoLink(Node naming, Path file) {
        Path top = requireNonNullElse(study.origin().folder().normalize().getParent(), file);
        for (Path step = file; step != null && step.startsWith(top); step = step.getParent()) {
            if (Files.isSymbolicLink(step)) {
                naming.problem(
                        requireNonNullElse(top.getParent(), top).relativize(step) + " is a symbolic link",
                        "put the file or folder itself there, so that the bundle holds all that it declares");
                return false;
            }
        }
        return true;
    }

    private static void requireNamed(Node name, String expected, String holder) {
        if (name.present() && !name.text("").equals(expected)) {
            name.problem(
                    Text.quote(name.text("")) + " differs from the name of its " + holder + ", " + Text.quote(expected),
                    "make them the same");
        }
    }

    private static Optional<String> name(Node node) {
        Optional<String> name = node.text();
        if (name.isPresent() && !portable(name.get())) {
            node.problem(
                    Text.quote(name.get()) + " cannot be a file's name in its folder on every system",
                    "use up to 100 letters, digits, _, - and inner dots, and no device's name such as con or nul");
        }
        return name.filter(MultiStudyBundleReader::portable);
    }

    private static boolean portable(String name) {
        return NAME.matcher(name).matches() && !WINDOWS_DEVICE.matcher(name).matches();
    }
}
