package dev.study.process.internal.container;

import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a container's files differ from its image's.
 *
 * @param paths {@code added}, {@code edited} or {@code deleted}, by absolute path. A folder is edited when what it holds is
 * @param exact false if a name has a line break or is not UTF-8, which an engine does not print faithfully
 */
public record ContainerChanges(NavigableMap<String, String> paths, boolean exact) {
    public static final String EVENT = "container.changes";

    private static final int MOST_LISTED = 1_000;
    private static final Map<Character, String> WORDS = Map.of('A', "added", 'C', "edited", 'D', "deleted");
    private static final Pattern LINE = Pattern.compile("[ACD] /[^\\n\\ufffd]*");

    /** The engine's and Study's own. */
    private static final Pattern NOT_THE_AGENTS = Pattern.compile(
            "(?s)/(\\.study|dev|proc|sys)(/.*)?|/etc/(hosts|hostname|resolv\\.conf|mtab)|/run/(podman-init|\\.containerenv)|(/usr)?/sbin/docker-init");

    public static ContainerChanges of(Container container) throws IOException {
        return parse(
                container.engine().call(ContainerEngine.TRANSFER_TIME, "diff", container.name()),
                container.mounts().stream()
                        .map(mount -> mount.inside().toString())
                        .toList());
    }

    static ContainerChanges parse(String printed, List<String> mounted) {
        NavigableMap<String, String> paths = new TreeMap<>();
        boolean exact = true;
        for (String line : printed.split("\n")) {
            if (LINE.matcher(line).matches()) {
                paths.put(line.substring(2), WORDS.get(line.charAt(0)));
            } else {
                exact &= line.isEmpty();
            }
        }
        paths.keySet()
                .removeIf(path ->
                        mounted.contains(path) || NOT_THE_AGENTS.matcher(path).matches());
        // A folder that was made only to hold a mount.
        for (String path : List.copyOf(paths.descendingKeySet())) {
            if (mounted.stream().anyMatch(mount -> mount.startsWith(path + "/")) && !holdsMore(paths, path)) {
                paths.remove(path);
            }
        }
        return new ContainerChanges(paths, exact);
    }

    private static boolean holdsMore(NavigableMap<String, String> paths, String folder) {
        String next = paths.ceilingKey(folder + "/");
        return next != null && next.startsWith(folder + "/");
    }

    /** The evidence row, without the folders that lead to a change, or those that Study makes for logs. */
    public JsonNode describe(String step) {
        List<Map.Entry<String, String>> leaves = paths.entrySet().stream()
                .filter(entry -> entry.getValue().equals("deleted") || !holdsMore(paths, entry.getKey()))
                .filter(entry -> !entry.getKey().matches("/logs/(agent|verifier|artifacts)|/etc|/run"))
                .toList();
        ObjectNode row = Json.object().put("step", step);
        ArrayNode files = row.putArray("files");
        leaves.stream()
                // What was there before matters most, and must not be crowded out by an installed package.
                .sorted(Map.Entry.comparingByValue(
                        (one, other) -> Boolean.compare(one.equals("added"), other.equals("added"))))
                .limit(MOST_LISTED)
                .sorted(Map.Entry.comparingByKey())
                .forEach(entry -> files.addObject().put("path", entry.getKey()).put("change", entry.getValue()));
        return row.put("more", leaves.size() - files.size());
    }
}
