package dev.study.process.internal.services;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A delivery's services and the links between them.
 *
 * @param nodes in the order of starting: each after those that it links to
 */
public record ServiceTopology(String entry, List<ServiceDefinition> nodes, boolean allowRestart) {
    public static final ServiceTopology NONE = new ServiceTopology("", List.of(), false);

    private static final int MOST = 8;
    private static final long READY_TIMEOUT = 60_000;

    public List<String> ids() {
        return nodes.stream().map(ServiceDefinition::id).toList();
    }

    public ServiceDefinition service(String id) {
        return nodes.stream().filter(node -> node.id().equals(id)).findFirst().orElseThrow();
    }

    /** Reads {@code {entry, nodes, allowRestart}}, and notes its mistakes. */
    public static ServiceTopology read(Node node) {
        if (!node.present()) {
            return NONE;
        }
        node.only("entry", "nodes", "allowRestart");
        Node list = node.required("nodes", "[{id: app, argv: [python3, app.py]}]");
        if (list.json().isArray() && (list.items().isEmpty() || list.items().size() > MOST)) {
            list.problem("there are " + list.items().size() + " services", "declare from 1 to " + MOST);
        }
        Map<String, Node> declared = new LinkedHashMap<>();
        for (Node item : list.items()) {
            String id = ServiceValueReader.id(item);
            if (declared.putIfAbsent(id, item) != null) {
                item.problem("two services have the id " + Text.quote(id), "give each its own");
            }
        }
        List<ServiceDefinition> services = new ArrayList<>();
        declared.forEach((id, item) -> services.add(service(id, item, declared.keySet())));
        Node entry =
                services.size() > 1 ? node.required("entry", services.get(0).id()) : node.get("entry");
        String entryId = entry.present()
                ? known(entry, declared.keySet())
                : services.stream().map(ServiceDefinition::id).findFirst().orElse("");
        return new ServiceTopology(
                entryId, ordered(services, list), node.get("allowRestart").flag(false));
    }

    private static ServiceDefinition service(String id, Node node, Set<String> ids) {
        node.only(
                "id",
                "argv",
                "cwd",
                "portEnv",
                "anyPort",
                "dataEnv",
                "dataFiles",
                "readyPath",
                "readyTimeout",
                "links");
        Set<String> variables = new HashSet<>();
        String portEnv = variable(node.get("portEnv").text("PORT"), node.get("portEnv"), variables);
        String dataEnv = node.get("dataEnv")
                .text()
                .map(name -> variable(name, node.get("dataEnv"), variables))
                .orElse(null);
        Map<String, String> dataFiles = new LinkedHashMap<>();
        node.get("dataFiles").members().forEach((name, file) -> {
            if (file.text("").isBlank()) {
                file.problem(Text.quote(name) + " names no file", "write it like DATABASE: app.db");
            }
            dataFiles.put(variable(name, file, variables), ServiceValueReader.inside(file, "the data folder"));
        });
        Map<String, ServiceLink> links = new LinkedHashMap<>();
        node.get("links")
                .members()
                .forEach((name, other) -> links.put(variable(name, other, variables), ServiceLink.read(other, ids)));
        return new ServiceDefinition(
                id,
                ServiceValueReader.argv(node),
                ServiceValueReader.inside(node.get("cwd"), "the delivery"),
                portEnv,
                node.get("anyPort").flag(false),
                dataEnv,
                dataFiles,
                node.has("readyPath") ? ServiceValueReader.urlPath(node.get("readyPath")) : null,
                StepTimeout.read(node.get("readyTimeout"), READY_TIMEOUT),
                links);
    }

    /** Notes a name that is no variable's, or that is among those {@code taken}, and adds it to them. */
    public static String variable(String name, Node at, Set<String> taken) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            at.problem(Text.quote(name) + " is not a variable's name", "write it like API_URL");
        } else if (!taken.add(name)) {
            at.problem("the variable " + name + " is given two values", "use another name");
        }
        return name;
    }

    private static String known(Node reference, Set<String> ids) {
        String id = reference.text("");
        if (!ids.contains(id) && !ids.isEmpty()) {
            reference.problem("there is no service " + Text.quote(id), Node.suggest(id, ids));
        }
        return id;
    }

    private static List<ServiceDefinition> ordered(List<ServiceDefinition> services, Node list) {
        Map<String, ServiceDefinition> waiting = new LinkedHashMap<>();
        services.forEach(service -> waiting.put(service.id(), service));
        List<ServiceDefinition> order = new ArrayList<>();
        while (!waiting.isEmpty() && services.size() <= MOST) {
            Optional<ServiceDefinition> free = waiting.values().stream()
                    .filter(service -> service.linked().stream().noneMatch(waiting::containsKey))
                    .findFirst();
            if (free.isEmpty()) {
                list.problem(
                        "the links of " + Text.line(String.join(", ", waiting.keySet()))
                                + " form a cycle, so none can start first",
                        "remove a link");
                break;
            }
            order.add(free.get());
            waiting.remove(free.get().id());
        }
        order.addAll(waiting.values());
        return List.copyOf(order);
    }
}
