package dev.study.drivers.internal.closure;

import dev.study.core.internal.dataset.DatasetLocator;
import dev.study.core.internal.driver.ArmFileDigests;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.spi.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Captures what a study names under {@code roots}, {@code assets}, {@code agent} and {@code subject}, and as a provider's {@code entry}. */
public final class CodeCapturer {
    private final Node study;
    private final Set<Path> declarations;
    private final Map<Object, Optional<FileTreeSnapshot>> taken = new HashMap<>();

    public CodeCapturer(StudyDeclaration declaration) {
        study = declaration.root();
        declarations = declarations(study);
        declarations.forEach(study.origin().referencedFiles()::withhold);
    }

    public ArmFileDigests of(Node arm) {
        return new CapturedArmCode(
                capture(arm, "roots"),
                capture(arm, "agent"),
                capture(arm, "subject"),
                capture(arm, "assets"),
                capture(arm, "entry"));
    }

    /** All the paths that a study names for an arm. */
    public static List<Node> entries(Node study, Node arm) {
        return Stream.of("roots", "assets", "agent", "subject", "entry")
                .flatMap(key -> entries(study, arm, key).stream())
                .toList();
    }

    /** Those under one key. An arm's own {@code agent} or {@code subject} stands in place of the study's. */
    public static List<Node> entries(Node study, Node arm, String key) {
        Stream<Node> owners = key.equals("entry")
                ? study.get("providers").members().values().stream()
                : Stream.of(arm.has(key) ? arm : study);
        return owners.map(owner -> owner.get(key))
                .flatMap(entries -> {
                    if (entries.json().isArray()) {
                        entries.texts();
                    }
                    return items(entries).stream();
                })
                .filter(Node::present)
                .toList();
    }

    private List<FileTreeSnapshot> capture(Node arm, String key) {
        return entries(study, arm, key).stream()
                .flatMap(entry -> taken
                        .computeIfAbsent(
                                List.of(entry.origin().folder(), entry.json()),
                                unused -> FileTreeSnapshot.read(entry, declarations))
                        .stream())
                .toList();
    }

    /**
     * A root may hold the study itself. Were that hashed as code, a new rubric, purpose or row would be another agent,
     * and nothing could be qualified or reused. The same goes for the studies beside it.
     */
    private static Set<Path> declarations(Node study) {
        Node rubric = study.get("rubric");
        Stream<Path> named = Stream.concat(
                DatasetLocator.localFiles(study).stream(),
                rubric.json().isString() ? rubric.path().stream() : Stream.empty());
        Stream<Path> shared = Stream.of("scenarios", "profiles")
                .filter(unused -> study.has(MultiStudyBundleReader.DRIVER))
                .map(folder -> study.origin()
                        .folder()
                        .resolveSibling(study.get(MultiStudyBundleReader.DRIVER).text(""))
                        .resolve(folder));
        return Stream.of(
                        study.origin().referencedFiles().declarations().keySet().stream(),
                        named,
                        shared,
                        siblingStudies(study))
                .flatMap(paths -> paths.flatMap(CodeCapturer::real))
                .collect(Collectors.toSet());
    }

    /** They are looked for only when a captured folder holds them. */
    private static Stream<Path> siblingStudies(Node study) {
        List<Path> home = real(SiblingStudies.home(study)).toList();
        boolean held = Stream.concat(Stream.of(study), study.get("arms").members().values().stream())
                .flatMap(owner -> Stream.of("roots", "assets", "agent", "subject")
                        .filter(owner.json()::has)
                        .map(owner::get))
                .flatMap(entries -> items(entries).stream())
                .filter(entry -> entry.json().isString())
                .flatMap(entry -> entry.path().stream().flatMap(CodeCapturer::real))
                .anyMatch(folder -> home.stream().anyMatch(place -> place.startsWith(folder)));
        return held ? SiblingStudies.files(study).stream() : Stream.empty();
    }

    private static List<Node> items(Node entries) {
        return entries.json().isValueNode() ? List.of(entries) : entries.items();
    }

    private static Stream<Path> real(Path path) {
        try {
            return Stream.of(path.toRealPath());
        } catch (IOException missing) {
            return Stream.empty();
        }
    }
}
