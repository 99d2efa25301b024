package dev.study.drivers.internal.tool;

import dev.study.core.internal.io.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The names under which tools are offered. An MCP server may use names, such as those with dots, that no wire takes. */
final class ToolNames {
    /** What every wire takes as a name. */
    static final Pattern ALLOWED = Pattern.compile("[\\w-]{1,64}");

    private final Map<String, String> offered = new HashMap<>();
    private final Map<String, String> own = new HashMap<>();

    ToolNames(Set<String> names) {
        for (String name : names) {
            if (!ALLOWED.matcher(name).matches()) {
                String alias = name.replaceAll("[^\\w-]", "_");
                if (!ALLOWED.matcher(alias).matches() || names.contains(alias) || own.containsKey(alias)) {
                    String digest = Json.digest(name);
                    alias = alias.substring(0, Math.min(alias.length(), 55)) + "_"
                            + digest.substring(digest.length() - 8);
                }
                offered.put(name, alias);
                own.put(alias, name);
            }
        }
    }

    String offered(String name) {
        return offered.getOrDefault(name, name);
    }

    /** The tool's own name, which {@code deny} and the evidence use. */
    String own(String called) {
        return own.getOrDefault(called, called);
    }
}
