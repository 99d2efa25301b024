package dev.study.drivers.internal.http;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JsonPointer;

/** Reads an arm that is the user's own HTTP service. */
public final class HttpArmKind implements DriverKind {
    private static final Pattern TEMPLATED_HOST = Pattern.compile("\\s*[^/]*(//[^/?]*)?\\{\\{.*", Pattern.DOTALL);
    private static final Pattern TEMPLATED_PARAMETER = Pattern.compile("(?<=[?&])[^&]*\\{\\{[^&]*");

    @Override
    public String key() {
        return "http";
    }

    @Override
    public Driver read(Node arm, StudyDeclaration declaration) {
        Node http = arm.only(key()).get(key()).only("url", "headers", "body", "output", "evidence");
        Node url = http.required("url", "\"http://127.0.0.1:8080/ask\"");
        if (TEMPLATED_HOST.matcher(url.text("")).matches()) {
            url.problem("a field cannot choose the url's host", "use fields in its path or query only");
        } else {
            ServerUrls.read(url, new SecretRedactor());
            // A parameter such as keyword={{q}} is named like a key, and holds none.
            ServerUrls.parse(TEMPLATED_PARAMETER.matcher(url.text("")).replaceAll(""), declaration.secrets());
        }
        Node body = http.has("body")
                ? http.get("body")
                : DocumentReader.of(Json.object().put("input", "{{input}}"), http.origin());
        if (FieldTemplate.nameOnly(List.of(new FieldTemplate(url), new FieldTemplate(body)), Set.of("study"))) {
            body.problem(
                    "the body and url use neither {{input}} nor a field, so every goal would send the same request",
                    "put \"{{input}}\" where the service expects the question");
        } else if (declaration.root().has(SimulatedUser.KEY)) {
            SimulatedUser.requireHeard(body, List.of(new FieldTemplate(url), new FieldTemplate(body)));
        }
        DeclaredHeaders headers = DeclaredHeaders.read(http.get("headers"), declaration);
        headers.definition().forEach((name, value) -> {
            if (value.contains("{{")) {
                http.get("headers")
                        .problem(
                                "the header " + name + " holds a template, and headers are sent as they stand",
                                "put the field in body or url");
            }
        });
        Map<String, JsonPointer> evidence = new LinkedHashMap<>();
        http.get("evidence").members().forEach((name, pointer) -> evidence.put(name, pointer(pointer)));
        return new HttpDriver(
                new FieldTemplate(url),
                headers,
                new FieldTemplate(body),
                pointer(http.get("output")),
                evidence,
                declaration.secrets());
    }

    @Override
    public boolean seesOnlyInput(Driver driver) {
        return FieldTemplate.nameOnly(driver.templates(), Set.of("input", "study"));
    }

    private static JsonPointer pointer(Node node) {
        String text = node.text("");
        if (!text.isEmpty() && !text.startsWith("/")) {
            node.problem(Text.quote(text) + " is not a JSON pointer", "write it like /answer/text");
            return JsonPointer.empty();
        }
        return JsonPointer.compile(text);
    }
}
