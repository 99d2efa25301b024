package dev.study.evaluator.internal.request;

import dev.study.process.internal.services.ServiceValueReader;
import dev.study.process.internal.services.StepTimeout;
import dev.study.spi.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what a browser is asked to do. */
final class BrowserStepReader {
    static final long TIMEOUT = 15_000;

    private static final List<String> ACTIONS = List.of(
            "navigate",
            "snapshot",
            "click",
            "fill",
            "press",
            "select",
            "upload",
            "download",
            "wait",
            "screenshot",
            "close");
    private static final List<String> ON_THE_PAGE = List.of("navigate", "snapshot", "screenshot", "close");
    private static final Map<String, String> VALUE_KEYS = Map.of(
            "navigate", "path", "fill", "value", "press", "key", "wait", "text", "select", "value", "upload", "files");
    private static final List<String> FINDERS = List.of("role", "name", "css", "ref");

    /** Those of WAI-ARIA 1.2. A slip would otherwise look like a delivery that lacks the element. */
    private static final List<String> ROLES =
            List.of(("alert alertdialog application article banner blockquote button caption cell"
                            + " checkbox code columnheader combobox complementary contentinfo definition deletion dialog directory"
                            + " document emphasis feed figure form generic grid gridcell group heading img insertion link list"
                            + " listbox listitem log main marquee math meter menu menubar menuitem menuitemcheckbox menuitemradio"
                            + " navigation none note option paragraph presentation progressbar radio radiogroup region row"
                            + " rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript"
                            + " superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree"
                            + " treegrid treeitem")
                    .split(" "));

    private BrowserStepReader() {}

    static ObservationRequest entry(Node path) {
        return new ObservationRequest.Browse(
                "navigate", null, path(path), List.of(), List.of(), false, false, new StepTimeout(TIMEOUT, false));
    }

    /** A page may be named as a file is, without the leading slash. */
    private static String path(Node node) {
        String typed = node.text("/");
        return ServiceValueReader.urlPath(
                typed.startsWith("/") || typed.contains(":") ? node : node.textOf("/" + typed));
    }

    static ObservationRequest step(Node node, boolean agent, StepTimeout timeout) {
        String action = node.required("action", "click").choice("snapshot", ACTIONS);
        boolean finds = !ON_THE_PAGE.contains(action);
        String valueKey = VALUE_KEYS.get(action);
        List<String> keys = new ArrayList<>(List.of("action", "timeout", "dialog"));
        keys.addAll(finds ? FINDERS : List.of());
        keys.addAll(valueKey == null ? List.of() : List.of(valueKey));
        if (action.equalsIgnoreCase(node.get("action").text(""))) {
            node.only(keys);
        }
        ObservationRequest.Element element = finds ? element(node, agent) : null;
        String value = switch (action) {
            case "navigate" -> path(node.get("path"));
            case "fill" -> node.required("value", "\"some text\"").text("");
            case "press" -> node.required("key", "Enter").text("");
            case "wait" ->
                node.get("text").text().filter(text -> !text.isBlank()).orElse(null);
            default -> null;
        };
        boolean needsElement = List.of("click", "fill", "select", "upload").contains(action)
                || (action.equals("wait") && value == null);
        if (element == null && needsElement) {
            node.problem(
                    action + " names no element",
                    (agent ? "add ref, from the latest snapshot" : "add role and name, or css")
                            + (action.equals("wait") ? ", or text" : ""));
        }
        boolean accept = node.get("dialog")
                .choice("dismiss", List.of("accept", "dismiss"))
                .equals("accept");
        List<String> options = action.equals("select")
                ? ObservationRequestReader.oneOrMany(node.required("value", "Large")).stream()
                        .map(option -> option.text(""))
                        .toList()
                : List.of();
        List<Upload> files = action.equals("upload")
                ? ObservationRequestReader.oneOrMany(node.required("files", "[{filename: a.txt, content: hello}]"))
                        .stream()
                        .filter(Node::present)
                        .map(Upload::read)
                        .toList()
                : List.of();
        return new ObservationRequest.Browse(action, element, value, options, files, accept, agent, timeout);
    }

    private static ObservationRequest.@Nullable Element element(Node node, boolean agent) {
        List<String> given = FINDERS.stream().filter(node::has).toList();
        if (given.isEmpty()) {
            return null;
        }
        if (agent && !given.equals(List.of("ref"))) {
            node.problem("an agent names an element only by its reference", "use ref, from the latest snapshot");
        } else if (!agent
                && !Set.of(List.of("role"), List.of("role", "name"), List.of("css"))
                        .contains(given)) {
            node.problem("an element cannot be found by " + String.join(" and ", given), "use role and name, or css");
        }
        return new ObservationRequest.Element(
                node.has("role") ? node.get("role").choice("button", ROLES) : null,
                node.get("name").text().orElse(null),
                node.get("css").text().orElse(null),
                node.get("ref").text().orElse(null));
    }
}
