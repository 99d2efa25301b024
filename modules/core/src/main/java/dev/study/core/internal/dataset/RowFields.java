package dev.study.core.internal.dataset;

import java.util.Collection;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Finds a row's fields by the names that templates use. */
public final class RowFields {
    private RowFields() {}

    /**
     * The value at {@code name} or {@code a.b}, or a missing node. An exact name wins; otherwise letter case and outer
     * white space are ignored, as long as that leaves one field.
     */
    public static JsonNode find(JsonNode row, String name) {
        JsonNode whole = member(row, name);
        for (int dot = name.indexOf('.'); whole.isMissingNode() && dot >= 0; dot = name.indexOf('.', dot + 1)) {
            JsonNode outer = member(row, name.substring(0, dot));
            if (outer.isContainer()) {
                whole = find(outer, name.substring(dot + 1));
            }
        }
        return whole;
    }

    private static JsonNode member(JsonNode parent, String name) {
        if (parent.isArray()) {
            return name.matches("\\d{1,9}") ? parent.path(Integer.parseInt(name)) : MissingNode.getInstance();
        }
        if (parent.has(name)) {
            return parent.path(name);
        }
        List<String> alike = alike(parent.propertyNames(), name);
        return alike.size() == 1 ? parent.path(alike.get(0)) : MissingNode.getInstance();
    }

    /** The names that differ from {@code name} in letter case or outer white space at most. */
    public static List<String> alike(Collection<String> names, String name) {
        return names.stream()
                .filter(other -> other.strip().equalsIgnoreCase(name.strip()))
                .toList();
    }
}
