package dev.study.grading.internal.hiddentests;

import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.process.internal.container.ContainerSandbox;
import dev.study.process.internal.container.DeclaredContainer;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Pulls or builds the images of hidden tests before any trial, and makes their content part of the grading's id. */
final class TestImages {
    private final DeclaredContainer container;
    private final Map<String, String> digests = new TreeMap<>();
    private boolean failed;

    private TestImages(DeclaredContainer container) {
        this.container = container;
    }

    static void prepare(DeclaredContainer container, AssertionReader context) {
        var images = new TestImages(container);
        context.runsProgram(images.digests);
        container.templates().forEach(template -> context.template(template.source()));
        if (container.templates().isEmpty()) {
            images.add("(container)", Json.object());
        } else {
            context.eachScenario(scenario -> images.add("(container of " + scenario.id() + ")", scenario.row()));
        }
    }

    private void add(String name, JsonNode row) {
        try {
            if (!failed) {
                digests.put(
                        name,
                        ContainerSandbox.of(container, field -> RowFields.find(row, field))
                                .settings()
                                .digest());
            }
        } catch (IOException e) {
            failed = true;
            container.noteUnready("the tests' image", e);
        }
    }
}
