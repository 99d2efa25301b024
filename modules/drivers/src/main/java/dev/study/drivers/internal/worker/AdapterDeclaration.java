package dev.study.drivers.internal.worker;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.drivers.internal.closure.CodeCapturer;
import dev.study.spi.Node;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** What a study declares for one of its adapters, besides how it is started. */
record AdapterDeclaration(Node study, Node arm) {
    /** An arm's own settings are laid over the study's, as a profile's are. */
    JsonNode settings() {
        Node settings = merged("settings");
        return settings.present() ? settings.json() : NullNode.getInstance();
    }

    /** The members of {@code open} that come from the declaration. */
    ObjectNode opening() {
        Node room = merged("room");
        return Json.object().set("settings", settings()).set("room", room.present() ? room.json() : Json.object());
    }

    private Node merged(String key) {
        return arm.has(key) ? study.get(key).overlaid(arm.get(key)) : study.get(key);
    }

    boolean inBundle() {
        return study.has(MultiStudyBundleReader.DRIVER);
    }

    /** Where its {@code agent} and {@code subject} lie. */
    List<String> underStudy() {
        return paths(Stream.of("agent", "subject").flatMap(key -> CodeCapturer.entries(study, arm, key).stream()));
    }

    /** Where all lies that the study names for the fingerprint. */
    List<String> captured() {
        return paths(CodeCapturer.entries(study, arm).stream());
    }

    private static List<String> paths(Stream<Node> entries) {
        return entries.filter(entry -> entry.json().isString())
                .flatMap(entry -> entry.path().stream())
                .map(path -> path.toAbsolutePath().toString())
                .toList();
    }
}
