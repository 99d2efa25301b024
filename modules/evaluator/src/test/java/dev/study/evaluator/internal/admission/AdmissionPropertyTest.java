package dev.study.evaluator.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Judgment;
import dev.study.testkit.Slow;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Random graphs with honest claims are damaged at random. What is admitted is held to rules that read only the JSON. */
@Slow
class AdmissionPropertyTest {
    private static final List<String> DELIVERY = List.of("obs:1", "obs:2", "obs:3");
    private static final List<String> JUNK = List.of(
            "null",
            "[]",
            "{}",
            "true",
            "false",
            "7",
            "\"\"",
            "\"pass\"",
            "\"fail\"",
            "\"indeterminate\"",
            "\"any\"",
            "\"all\"",
            "\"leaf\"",
            "\"conditional\"",
            "\"execution\"",
            "\"obs:2\"",
            "\"obs:3\"",
            "\"obs:4\"",
            "\"obs:5\"",
            "\"obs:99\"",
            "\"o0\"",
            "\"o1\"",
            "\"o2\"");

    @Property(tries = 5000, seed = "20240607")
    void noPassHasAnUnsupportedRequiredLeafAndNoFailRestsOnAnOptionalBranch(@ForAll long seed) {
        var random = new Random(seed);
        ObjectNode proposal = honest(random);
        for (int damage = random.nextInt(4); damage > 0; damage--) {
            damage(proposal, random);
        }
        // A liar tries every verdict.
        for (String verdict : List.of("pass", "fail")) {
            ValidatedProposal admitted =
                    ProposalValidator.of(Json.string(proposal.put("judgment", verdict)), Dockets.plain());
            Statistics.collect(admitted.judgment());
            if (admitted.judgment() == Judgment.PASS) {
                assertThat(roots(proposal).filter(id -> !leftOut(proposal, id)))
                        .isNotEmpty()
                        .allMatch(id -> shown(proposal, id, "pass"));
            } else if (admitted.judgment() == Judgment.FAIL) {
                assertThat(roots(proposal)).anyMatch(id -> shown(proposal, id, "fail"));
            }
        }
        Statistics.coverage(coverage -> {
            coverage.check(Judgment.PASS).count(count -> count > 200);
            coverage.check(Judgment.FAIL).count(count -> count > 200);
        });
    }

    private static ObjectNode honest(Random random) {
        ObjectNode proposal = Json.object().put("format", "compact-v2");
        ArrayNode obligations = proposal.putArray("obligations");
        ArrayNode claims = proposal.putArray("claims");
        proposal.putArray("sourceReviews").addObject().put("sourceId", "spec").put("complete", true);
        int size = 1 + random.nextInt(8);
        List<String> failed = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            ObjectNode obligation = obligations
                    .addObject()
                    .put("id", "o" + i)
                    .put("sourceId", "spec")
                    .put("expectation", "It holds");
            if (i > 0 && random.nextInt(5) < 2) {
                String kind = List.of("all", "any", "any", "conditional").get(random.nextInt(4));
                obligation
                        .put("kind", kind)
                        .set(
                                "children",
                                Json.of(random.ints(1 + random.nextInt(3), 0, i)
                                        .distinct()
                                        .mapToObj(child -> "o" + child)
                                        .toList()));
                if (kind.equals("conditional")) {
                    obligation.put("applicable", random.nextBoolean()).put("reason", "It was looked at");
                }
            } else {
                obligation.put("mode", random.nextInt(4) == 0 ? "execution" : "static");
                String judgment = List.of("pass", "pass", "pass", "pass", "fail", "fail", "indeterminate")
                        .get(random.nextInt(7));
                claims.addObject()
                        .put("obligationId", "o" + i)
                        .put("judgment", judgment)
                        .put("reasoning", "It was compared")
                        .putArray("evidence")
                        .addObject()
                        .put("observationRef", DELIVERY.get(random.nextInt(3)))
                        .put("supports", "It shows");
                if (judgment.equals("fail")) {
                    failed.add("o" + i);
                }
            }
        }
        if (!failed.isEmpty() && random.nextInt(4) > 0) {
            proposal.putArray("findings")
                    .addObject()
                    .put("id", "f")
                    .put("description", "Wrong")
                    .set("obligationIds", Json.of(failed));
        }
        return proposal;
    }

    private static void damage(JsonNode node, Random random) {
        int index = random.nextInt(node.size());
        String key = node.isObject() ? List.copyOf(node.propertyNames()).get(index) : "";
        JsonNode child = node.isObject() ? node.path(key) : node.path(index);
        JsonNode junk = Json.parse(JUNK.get(random.nextInt(JUNK.size())));
        if (!child.isEmpty() && random.nextInt(5) > 0) {
            damage(child, random);
        } else if (node instanceof ObjectNode object) {
            if (random.nextInt(3) == 0 && object.size() > 1) {
                object.remove(key);
            } else {
                object.set(key, junk);
            }
        } else if (random.nextBoolean()) {
            ((ArrayNode) node).remove(index);
        } else {
            ((ArrayNode) node).add(random.nextBoolean() ? child.deepCopy() : junk);
        }
    }

    private static Stream<String> roots(JsonNode proposal) {
        List<String> ids = proposal.path("obligations")
                .valueStream()
                .map(each -> Json.text(each.path("id")))
                .toList();
        return ids.stream()
                .filter(id -> ids.stream()
                        .noneMatch(other -> children(proposal, other).contains(id)));
    }

    private static JsonNode find(JsonNode list, String key, String id) {
        return list.valueStream()
                .filter(each -> Json.text(each.path(key)).equals(id))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static List<String> children(JsonNode proposal, String id) {
        return find(proposal.path("obligations"), "id", id)
                .path("children")
                .valueStream()
                .map(Json::text)
                .toList();
    }

    private static boolean leftOut(JsonNode proposal, String id) {
        JsonNode obligation = find(proposal.path("obligations"), "id", id);
        String kind = Json.text(obligation.path("kind"));
        return (kind.equals("conditional") && obligation.path("applicable").equals(BooleanNode.FALSE))
                || (List.of("all", "conditional").contains(kind)
                        && children(proposal, id).stream().allMatch(child -> leftOut(proposal, child)));
    }

    private static boolean shown(JsonNode proposal, String id, String verdict) {
        JsonNode obligation = find(proposal.path("obligations"), "id", id);
        if (children(proposal, id).isEmpty()) {
            JsonNode claim = find(proposal.path("claims"), "obligationId", id);
            List<String> refs = claim.path("evidence").findValuesAsString("observationRef");
            boolean enough = verdict.equals("fail")
                    ? !refs.contains("obs:3")
                    : !Json.text(obligation.path("mode")).equals("execution")
                            || !List.of("obs:2").containsAll(refs);
            return Json.text(claim.path("judgment")).equals(verdict)
                    && !refs.isEmpty()
                    && DELIVERY.containsAll(refs)
                    && enough;
        }
        List<Boolean> parts = children(proposal, id).stream()
                .filter(child -> !leftOut(proposal, child))
                .map(child -> shown(proposal, child, verdict))
                .toList();
        boolean oneSuffices = Json.text(obligation.path("kind")).equals("any") == verdict.equals("pass");
        return !leftOut(proposal, id) && parts.contains(true) && (oneSuffices || !parts.contains(false));
    }
}
