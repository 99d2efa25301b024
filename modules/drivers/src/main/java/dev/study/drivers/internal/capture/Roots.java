package dev.study.drivers.internal.capture;

import dev.study.core.internal.driver.Code;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.plan.Bundle;
import dev.study.core.internal.tree.Node;
import dev.study.process.internal.capture.Capture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Captures what a study names under {@code roots}, {@code assets}, {@code agent} and {@code subject}. */
public final class Roots {
    private final Node study;
    private final Set<Path> declarations;
    private final Map<Object, Optional<Capture>> taken = new HashMap<>();

    public Roots(Declaration declaration) {
        study = declaration.root();
        declarations = declarations(study);
        declarations.forEach(study.origin().needs()::withhold);
    }

    /** An arm's own {@code agent} or {@code subject} stands in place of the study's. */
    public Code of(Node arm) {
        return new ArmCode(
                capture(study.get("roots")),
                capture((arm.has("agent") ? arm : study).get("agent")),
                capture((arm.has("subject") ? arm : study).get("subject")),
                capture(study.get("assets")));
    }

    private List<Capture> capture(Node entries) {
        if (entries.json().isArray()) {
            entries.texts();
        }
        return items(entries).stream()
                .filter(Node::present)
                .flatMap(entry -> taken
                        .computeIfAbsent(
                                List.of(entry.origin().folder(), entry.json()),
                                unused -> Capture.read(entry, declarations))
                        .stream())
                .toList();
    }

    /**
     * A root may hold the study itself. Were that hashed as code, a new rubric, purpose or row would be another agent,
     * and nothing could be qualified or reused. The same goes for the studies beside it.
     */
    private static Set<Path> declarations(Node study) {
        Node dataset = study.get("dataset");
        Stream<Path> named = Stream.of(dataset.json().isObject() ? dataset.get("file") : dataset, study.get("rubric"))
                .filter(node -> node.json().isString())
                .flatMap(node -> node.path().stream());
        Stream<Path> shared = Stream.of("scenarios", "profiles")
                .filter(unused -> study.has(Bundle.DRIVER))
                .map(folder -> study.origin()
                        .folder()
                        .resolveSibling(study.get(Bundle.DRIVER).text(""))
                        .resolve(folder));
        return Stream.of(study.origin().needs().declarations().keySet().stream(), named, shared, neighbours(study))
                .flatMap(paths -> paths.flatMap(Roots::real))
                .collect(Collectors.toSet());
    }

    /** They are looked for only when a captured folder holds them. */
    private static Stream<Path> neighbours(Node study) {
        List<Path> home = real(Neighbours.home(study)).toList();
        boolean held = Stream.concat(Stream.of(study), study.get("arms").members().values().stream())
                .flatMap(owner -> Stream.of("roots", "assets", "agent", "subject")
                        .filter(owner.json()::has)
                        .map(owner::get))
                .flatMap(entries -> items(entries).stream())
                .filter(entry -> entry.json().isString())
                .flatMap(entry -> entry.path().stream().flatMap(Roots::real))
                .anyMatch(folder -> home.stream().anyMatch(place -> place.startsWith(folder)));
        return held ? Neighbours.files(study).stream() : Stream.empty();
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
