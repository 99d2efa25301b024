package dev.study.cli.viewer;

import dev.study.api.Evaluated;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.evaluator.Decision;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The viewer's page of an evaluation: its verdict, and for each finding what was put in and what came out. */
final class EvaluationPage {
    private static final int LONGEST = 4_000;

    /** Settings that are no part of the input. */
    private static final Set<String> NOT_SHOWN = Set.of("channel", "timeout", "serviceId");

    private record Part(String name, String text) {}

    private record Fact(String ref, String contentPath, List<Part> input, List<Part> output) {}

    private record Finding(String obligation, String quote, String description, List<Fact> facts) {}

    private record ObligationRow(
            String id, String judgment, String requirement, String reason, List<String> evidence) {}

    private final Evaluated evaluated;
    private final Map<String, JsonNode> facts = new HashMap<>();
    private final Map<String, String> requirements = new HashMap<>();

    EvaluationPage(Path folder) throws IOException {
        evaluated = Evaluated.open(folder);
        JsonNode report = read(folder, "report.json");
        report.path("observations").forEach(fact -> facts.put(fact.path("ref").asString(), fact));
        for (JsonNode obligation : report.path("obligations")) {
            requirements.put(
                    obligation.path("id").asString(),
                    obligation
                            .path("quote")
                            .stringValueOpt()
                            .or(() -> obligation.path("expectation").stringValueOpt())
                            .orElse(""));
        }
    }

    /** The name of the delivery's folder, which in format 1 only the manifest gives. Nothing is verified. */
    static String delivery(Path folder) throws IOException {
        try (Stream<String> ledger = Files.lines(folder.resolve("ledger.jsonl"))) {
            String path = Json.parseOrMissing(ledger.findFirst().orElse(""))
                    .at("/data/artifactFolder")
                    .asString(read(folder, "declaration.json").path("artifact").asString("a delivery"));
            return new File(path).getName();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Nothing is verified. */
    static String judgment(Path folder) throws IOException {
        return read(folder, "decision.json").path("judgment").asString("");
    }

    private static JsonNode read(Path folder, String name) throws IOException {
        return Json.parse(Files.readAllBytes(folder.resolve(name)));
    }

    HtmlPage page() throws IOException {
        Decision decision = evaluated.decision();
        List<Finding> findings = new ArrayList<>();
        for (Decision.Defect defect : decision.findings()) {
            String id = defect.obligationIds().get(0);
            findings.add(
                    new Finding(id, requirements.getOrDefault(id, ""), defect.description(), facts(defect.evidence())));
        }
        List<ObligationRow> obligations = decision.obligations().stream()
                .map(each -> new ObligationRow(
                        each.id(),
                        each.judgment().toString(),
                        requirements.getOrDefault(each.id(), ""),
                        each.reason(),
                        each.evidence()))
                .toList();
        return HtmlPage.titled("Evaluation of " + delivery(evaluated.path()))
                .with("extent", evaluated.path().toString())
                .with("key", ResultCatalog.key(evaluated.path()))
                .with("evaluation", Map.of("decision", decision, "findings", findings, "obligations", obligations));
    }

    private List<Fact> facts(List<String> references) throws IOException {
        List<Fact> shown = new ArrayList<>();
        for (String reference : references) {
            JsonNode fact = facts.get(reference);
            if (fact != null) {
                // The name is made from the digest, so that a stored path can lead nowhere else.
                String file = "facts/" + fact.path("contentDigest").asString().replaceAll("\\W", "") + ".json";
                JsonNode request = fact.path("request");
                shown.add(new Fact(
                        reference, file, parts(request, Json.object()), parts(read(evaluated.path(), file), request)));
            }
        }
        return shown;
    }

    private static List<Part> parts(JsonNode members, JsonNode said) {
        List<Part> parts = new ArrayList<>();
        members.forEachEntry((name, value) -> {
            boolean empty = value.isNull()
                    || (value.isContainer() ? value.isEmpty() : Json.text(value).isEmpty());
            if (!empty && !NOT_SHOWN.contains(name) && !name.endsWith("Base64") && !value.equals(said.path(name))) {
                String text = name.equals("argv")
                        ? value.valueStream()
                                .map(word -> ShellQuoting.quote(Json.text(word)))
                                .collect(Collectors.joining(" "))
                        : Json.text(value);
                parts.add(new Part(name, Text.shorten(text, LONGEST)));
            }
        });
        return parts;
    }
}
