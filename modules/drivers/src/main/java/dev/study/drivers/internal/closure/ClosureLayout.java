package dev.study.drivers.internal.closure;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.plan.StudyFileReader;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a frozen study's files lie.
 *
 * @param folder the closure's, as an absolute path
 * @param study the member that declares the study
 * @param moved for each absolute path in the declaration, the member that stands for it
 */
public record ClosureLayout(Path folder, String study, Map<String, String> moved) {
    private static final Set<String> KEYS_WITH_PATHS = Set.of(
            "dataset",
            "file",
            "messages",
            "rubric",
            "qualification",
            "plugins",
            "roots",
            "assets",
            "agent",
            "subject",
            "entry",
            "command",
            "worker",
            "setup",
            "classpath",
            "workspace",
            "mcp",
            "images",
            "env");

    public Path studyFile() {
        return folder.resolve(study);
    }

    /** The declaration with its absolute paths leading into the closure. The file itself stays as it was typed. */
    public Node relocate(Node declaration) {
        if (moved.isEmpty()) {
            return declaration;
        }
        String any = moved.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
        return relocate(declaration, Pattern.compile("(?<=^|[:=])(" + any + ")(?=/|:|$)"), false);
    }

    /** The study in the closure, with its paths leading there. */
    public Node read(@Nullable String profile) {
        return relocate(StudyFileReader.read(studyFile(), profile));
    }

    /** A key of a matrix is several keys with dots between them. */
    private static boolean mayHoldPaths(String key) {
        return Stream.of(key.split("\\.", -1)).anyMatch(KEYS_WITH_PATHS::contains);
    }

    private Node relocate(Node node, Pattern paths, boolean holdsPaths) {
        if (node.json().isObject()) {
            Map<String, Node> members = new LinkedHashMap<>();
            node.members()
                    .forEach((key, member) ->
                            members.put(key, relocate(member, paths, holdsPaths || mayHoldPaths(key))));
            return node.mappingOf(members);
        }
        if (node.json().isArray()) {
            return node.listOf(node.items().stream()
                    .map(item -> relocate(item, paths, holdsPaths))
                    .toList());
        }
        if (!holdsPaths || !node.json().isString()) {
            return node;
        }
        return node.textOf(paths.matcher(node.text(""))
                .replaceAll(path -> java.util.regex.Matcher.quoteReplacement(
                        folder.resolve(requireNonNull(moved.get(path.group()))).toString())));
    }
}
