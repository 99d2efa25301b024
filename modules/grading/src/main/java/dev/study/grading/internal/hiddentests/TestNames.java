package dev.study.grading.internal.hiddentests;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.spi.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The tests that {@code skips} or {@code require} names: a name, a list, or a row's field that holds either. */
final class TestNames {
    private static final Pattern SEPARATOR = Pattern.compile("(\\.py)?::|[/#]");
    private static final Pattern PARAMETERS = Pattern.compile("(?s)(?<=\\w)[\\[(].*");

    private final List<FieldTemplate> templates = new ArrayList<>();

    TestNames(Node names, AssertionReader context) {
        for (Node name : names.json().isString() ? List.of(names) : names.items()) {
            name.text("");
            templates.add(context.template(name));
        }
    }

    List<String> in(JsonNode row) {
        return templates.stream()
                .map(template -> template.render(row))
                .flatMap(value -> {
                    // A table's cell holds a list as text.
                    JsonNode list = value.isString() ? Json.parseOrMissing(value.asString()) : value;
                    return list.isArray() ? list.valueStream() : Stream.of(value);
                })
                .map(name -> Json.text(name).strip())
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** One spelling for {@code tests/test_a.py::B::c}, {@code tests.test_a.B#c} and {@code tests.test_a.B.c}. */
    static String key(String name) {
        return SEPARATOR.matcher(name.strip()).replaceAll(".");
    }

    /** The keys that name a test: its name, with or without parameters, after as much of its class as one likes. */
    static Set<String> keys(ParsedJunitReport.Case test) {
        Set<String> keys = new HashSet<>();
        String owner = key(test.owner());
        for (String name :
                List.of(key(test.name()), key(PARAMETERS.matcher(test.name()).replaceFirst("")))) {
            keys.add(name);
            for (int from = 0; from >= 0; from = owner.indexOf('.', from + 1)) {
                keys.add(owner.substring(from == 0 ? 0 : from + 1) + "." + name);
            }
        }
        return keys;
    }
}
