package dev.study.evaluator.internal.request;

import dev.study.core.internal.io.Json;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.process.internal.services.StepTimeout;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a service is to be asked over HTTP. */
final class HttpRequestReader {
    private static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)^[^?#]*/(\\.|%2e){1,2}([/?#]|$)");

    private HttpRequestReader() {}

    static ObservationRequest.Http read(Node node, String serviceId, StepTimeout timeout) {
        node.only("method", "path", "body", "form", "multipart", "headers", "serviceId", "timeout");
        String method = node.get("method").choice(node.has("form") || node.has("multipart") ? "POST" : "GET", METHODS);
        String path = ServiceValueReader.urlPath(node.required("path", "/"));
        if (DOT_SEGMENT.matcher(path).find()) {
            node.get("path")
                    .problem(
                            Text.quote(path) + " would not be sent as it is written, since . and .. are resolved first",
                            "write the slash after the dots as %2F");
        }
        List<String> bodies =
                Stream.of("body", "form", "multipart").filter(node::has).toList();
        if (bodies.size() > 1) {
            node.problem("a request has one body, and this has " + String.join(" and ", bodies), "keep one");
        } else if (!bodies.isEmpty() && (method.equals("GET") || method.equals("HEAD"))) {
            node.get(bodies.get(0)).problem("a " + method + " request has no body", "remove it, or add method: POST");
        }
        Map<String, String> headers = headers(node.get("headers"));
        if (node.get("body").json().isObject()
                && headers.getOrDefault("content-type", "").matches("(?i).*(form-urlencoded|form-data).*")) {
            node.get("body").problem("these fields would be sent as JSON", "put them under form or multipart");
        }
        String body = node.has("body") ? Json.text(node.get("body").json()) : null;
        return new ObservationRequest.Http(serviceId, method, path, headers, body, form(node), timeout);
    }

    private static Map<String, String> headers(Node node) {
        Map<String, String> headers = new LinkedHashMap<>();
        node.members().forEach((typed, header) -> {
            String name = typed.toLowerCase(Locale.ROOT);
            String value = header.text("").strip();
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[ -~]*")) {
                header.problem(
                        "the header " + Text.quote(typed) + " must be a name and one line of ASCII text",
                        "write it like X-API-Key: abc123");
            } else if (List.of("content-length", "transfer-encoding").contains(name)) {
                header.problem("the header " + Text.quote(typed) + " follows from the body", "remove it");
            } else if (headers.put(name, value) != null) {
                header.problem("the header " + Text.quote(typed) + " is given twice", "keep one");
            }
        });
        return headers;
    }

    private static ObservationRequest.@Nullable Form form(Node request) {
        boolean multipart = request.has("multipart");
        if (!multipart && !request.has("form")) {
            return null;
        }
        Map<String, List<String>> fields = new LinkedHashMap<>();
        Map<String, List<Upload>> files = new LinkedHashMap<>();
        request.get(multipart ? "multipart" : "form").members().forEach((name, values) -> {
            for (Node value : ObservationRequestReader.oneOrMany(values)) {
                if (!value.json().isObject()) {
                    fields.computeIfAbsent(name, unused -> new ArrayList<>()).add(value.text(""));
                } else if (multipart) {
                    files.computeIfAbsent(name, unused -> new ArrayList<>()).add(Upload.read(value));
                } else {
                    value.problem("a form's field is text", "to send a file, write multipart in place of form");
                }
            }
        });
        if (multipart && fields.isEmpty() && files.isEmpty()) {
            request.get("multipart").problem("multipart has no part", "add a field or a file");
        }
        return new ObservationRequest.Form(multipart, fields, files);
    }
}
