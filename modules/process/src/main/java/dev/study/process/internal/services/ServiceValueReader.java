package dev.study.process.internal.services;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.stream.Stream;

/** Reads the values that services and probes have in common. Mistakes are noted on the node. */
public final class ServiceValueReader {
    private ServiceValueReader() {}

    public static List<String> argv(Node parent) {
        Node node = parent.required("argv", "[python3, main.py]");
        if (node.json().isString()) {
            node.problem("\"argv\" must be a list, since no shell reads it", "write it like [python3, main.py]");
            return List.of("");
        }
        List<String> argv = node.texts();
        if (node.json().isArray() && (argv.isEmpty() || argv.get(0).isBlank())) {
            node.problem("\"argv\" names no program", "write it like [python3, main.py]");
        } else if (argv.stream().anyMatch(word -> word.contains("\0"))) {
            node.problem("\"argv\" holds a NUL character, which no program can be given", "remove it");
        }
        return argv.isEmpty() ? List.of("") : argv;
    }

    /** The commands in a list of {@code {argv}}, such as a {@code requires}. */
    public static List<List<String>> commands(Node list) {
        return list.items().stream().map(item -> argv(item.only("argv"))).toList();
    }

    /** A path that stays inside the folder it is relative to, without {@code .} parts. The folder itself is empty. */
    public static String inside(Node node, String folder) {
        String typed = node.text("");
        List<String> parts = Stream.of(typed.split("/"))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (typed.startsWith("/") || typed.contains("\0") || parts.contains("..")) {
            node.problem(
                    Text.quote(typed) + " is not inside " + folder, "write a relative path, without .. or a leading /");
            return "";
        }
        return String.join("/", parts);
    }

    /** The part of an address after its host and port. */
    public static String urlPath(Node node) {
        String typed = node.text("/");
        if (!typed.startsWith("/") || typed.startsWith("//") || typed.chars().anyMatch(c -> c < ' ' || c == '\\')) {
            node.problem(
                    Text.quote(typed) + " is not a path on the delivery's own server", "write it like /items?page=2");
            return "/";
        }
        return typed;
    }

    /** An id that is safe in a message and as a file's name. */
    public static String id(Node parent) {
        Node node = parent.required("id", "a-short-name");
        String id = node.text("");
        if (node.present()
                && !node.json().isContainer()
                && !id.matches("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.:-]{0,79}")) {
            node.problem(Text.quote(id) + " cannot be an id", "use up to 80 letters, digits and the marks - _ . :");
        }
        return id;
    }
}
