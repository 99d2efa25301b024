package dev.study.core.internal.plan;

import dev.study.core.result.Manifest;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An arm's {@code matrix}, which makes an arm of each combination of its keys' values. */
final class ArmMatrix {
    static final String KEY = "matrix";

    /** A value that can stand in a name which is typed in a shell. Any other goes by its position. */
    private static final Pattern READABLE = Pattern.compile("[\\p{L}\\p{N}_./:@-]{1,60}");

    /** One arm, and the values that it has of its matrix's keys. */
    record Combination(String name, Node arm, List<Manifest.Level> levels) {}

    /** {@code word} is its part of an arm's name. */
    private record Value(String label, String word, Node node) {}

    private final String name;
    private final Node arm;
    private final Map<String, List<Value>> keys = new LinkedHashMap<>();

    ArmMatrix(String name, Node arm) {
        this.name = name;
        this.arm = arm;
        Node matrix = arm.get(KEY);
        matrix.members().forEach((key, values) -> keys.put(key, values(key, values)));
        if (matrix.json().isObject() && keys.isEmpty()) {
            matrix.problem("the matrix has no key", "add one, such as options.temperature: [0, 1]");
        }
    }

    private static List<Value> values(String key, Node given) {
        List<Value> values = new ArrayList<>();
        if (given.json().isArray()) {
            String prefix = key.equals("model") ? "" : key.substring(key.lastIndexOf('.') + 1) + "=";
            for (Node item : given.items()) {
                Node shown = item.has("file") ? item.get("file") : item;
                String text = shown.json().isContainer() ? "" : shown.text("none");
                String label = READABLE.matcher(text).matches() ? text : "#" + (values.size() + 1);
                values.add(new Value(label, prefix + label, item));
            }
        } else if (given.json().isObject() && !given.members().keySet().equals(Set.of("file"))) {
            given.members().forEach((label, value) -> values.add(new Value(label, label, value)));
        }
        if (values.isEmpty()) {
            given.problem(
                    Text.quote(key) + " in a matrix needs a list of values, or named values",
                    "write it as [first, second] or {name: value, other: value}");
        } else if (values.stream().map(Value::label).distinct().count() < values.size()) {
            given.problem(Text.quote(key) + " has the same value twice", "remove one, or give the values names");
        }
        return values;
    }

    /** How many arms it makes, which may pass any whole number. */
    double size() {
        return keys.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    }

    /** The last key changes fastest. */
    List<Combination> combinations() {
        List<Combination> made = List.of(new Combination(name, arm.without(KEY), List.of()));
        for (Map.Entry<String, List<Value>> key : keys.entrySet()) {
            made = made.stream()
                    .flatMap(partial -> key.getValue().stream().map(value -> with(partial, key.getKey(), value)))
                    .toList();
        }
        return made;
    }

    private Combination with(Combination partial, String key, Value value) {
        return new Combination(
                partial.name() + (partial.levels().isEmpty() ? "/" : "+") + value.word(),
                set(partial.arm(), List.of(key.split("\\.", 16)), value.node()),
                Stream.concat(partial.levels().stream(), Stream.of(new Manifest.Level(name, key, value.label())))
                        .toList());
    }

    private static Node set(Node holder, List<String> path, Node value) {
        String key = path.get(0);
        Node old = holder.get(key);
        Node changed = path.size() == 1
                ? old.overlaid(value.at(value.line(), key))
                : set(old.mappingOf(old.members()), path.subList(1, path.size()), value);
        return holder.with(key, changed);
    }
}
