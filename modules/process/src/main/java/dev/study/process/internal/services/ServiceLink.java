package dev.study.process.internal.services;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The address at which a program reaches a service. It is declared as the service's id, or as an address with that id
 * for its host, such as {@code postgres://app@db/shop}.
 *
 * @param before what precedes the host and port
 * @param after what follows them
 */
public record ServiceLink(String serviceId, String before, String after) {
    private static final Pattern ADDRESS = Pattern.compile("([\\w+:.-]+://(?:[^/@]*@)?)([^/?]+)(.*)");

    public static ServiceLink read(Node node, Collection<String> ids) {
        Matcher address = ADDRESS.matcher(node.text(""));
        ServiceLink link = address.matches()
                ? new ServiceLink(address.group(2), address.group(1), address.group(3))
                : new ServiceLink(node.text(""), "http://", "");
        if (!ids.contains(link.serviceId())) {
            node.problem(
                    "there is no service " + Text.quote(link.serviceId()),
                    ids.isEmpty() ? "declare it under services" : Node.suggest(link.serviceId(), ids));
        }
        return link;
    }

    public static List<String> serviceIds(Map<String, ServiceLink> links) {
        return links.values().stream().map(ServiceLink::serviceId).distinct().toList();
    }

    String at(int port) {
        return before + "127.0.0.1:" + port + after;
    }
}
