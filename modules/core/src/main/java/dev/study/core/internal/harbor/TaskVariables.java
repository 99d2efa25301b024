package dev.study.core.internal.harbor;

import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Fills in a task's {@code ${NAME}} and {@code ${NAME:-default}}. Of the host's variables it sees only those passed. */
public final class TaskVariables {
    private static final Pattern REFERENCE = Pattern.compile("(?s)\\$\\{([^}:]+)(?::-(.*))?}");

    private final Map<String, String> passed = new TreeMap<>();

    /** {@code arm} is a declaration, which may have a {@code passEnv}. */
    public TaskVariables(JsonNode arm, Map<String, String> environment) {
        arm.path("passEnv")
                .valueStream()
                .map(Json::text)
                .filter(environment::containsKey)
                .forEach(name -> passed.put(name, environment.get(name)));
    }

    public List<String> passed() {
        return List.copyOf(passed.values());
    }

    /** Throws if one needs a variable that was not passed. */
    public Map<String, String> expand(Map<String, String> variables) throws IOException {
        Map<String, String> expanded = new TreeMap<>(variables);
        for (Map.Entry<String, String> variable : expanded.entrySet()) {
            Matcher reference = REFERENCE.matcher(variable.getValue());
            if (reference.matches()) {
                String value = passed.getOrDefault(reference.group(1), reference.group(2));
                if (value == null) {
                    throw new IOException("it reads the variable " + Text.quote(reference.group(1))
                            + ", which must be set and named in each arm's passEnv");
                }
                variable.setValue(value);
            }
        }
        return expanded;
    }

    /** Those that may stand on a command line, which any user of the host can read. */
    public Map<String, String> expandUnpassed(Map<String, String> variables) throws IOException {
        Map<String, String> expanded = expand(variables);
        expanded.values().removeIf(passed::containsValue);
        return expanded;
    }
}
