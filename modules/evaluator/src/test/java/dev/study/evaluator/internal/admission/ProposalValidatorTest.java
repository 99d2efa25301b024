package dev.study.evaluator.internal.admission;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.RecordedFact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class ProposalValidatorTest {
    private static final String PASS = """
            {"format": "compact-v2", "judgment": "pass",
             "obligations": [{"id": "o1", "sourceId": "spec", "expectation": "Adds", "quote": "prints their sum", "mode": "execution"}],
             "claims": [{"obligationId": "o1", "judgment": "pass",
                         "evidence": [{"observationRef": "obs:1", "supports": "5", "excerpt": "say \\"5\\""}]}],
             "sourceReviews": [{"sourceId": "spec", "complete": true}]}""";
    private static final String FAIL = with(
            PASS,
            "/judgment",
            "'fail'",
            "/claims/0/judgment",
            "'fail'",
            "/findings",
            "[{'id': 'f', 'obligationIds': ['o1'], 'description': 'Wrong'}]");
    private static final Obligation CALLERS =
            new Obligation("c", Obligation.Kind.LEAF, List.of(), "spec", "exits with 2", null, false, null);

    /** Pairs of a place and the JSON, in single quotes, that is put there. The index - appends. */
    private static String with(String proposal, String... changes) {
        JsonNode root = Json.parse(proposal);
        for (int i = 0; i < changes.length; i += 2) {
            JsonPointer place = JsonPointer.compile(changes[i]);
            JsonNode value = Json.parse(changes[i + 1].replace('\'', '"'));
            if (root.at(place.head()) instanceof ArrayNode list) {
                list.add(value);
            } else {
                ((ObjectNode) root.at(place.head())).set(place.last().getMatchingProperty(), value);
            }
        }
        return Json.string(root);
    }

    private static List<String> places(String proposal, EvaluationState state) {
        return ProposalValidator.of(proposal, state).faults().stream()
                .map(Fault::place)
                .toList();
    }

    private static Judgment admitted(String proposal, EvaluationState state) {
        assertThat(ProposalValidator.of(proposal, state).faults()).isEmpty();
        return ProposalValidator.of(proposal, state).judgment();
    }

    @Test
    void aKeyThatIsGivenTwiceIsNotAdmitted() {
        String twice = PASS.replaceFirst("\\{", "{\"ambiguities\": [\"which sum?\"], \"ambiguities\": [],");

        assertThat(ProposalValidator.of(twice, Dockets.plain()).faults().get(0).toString())
                .contains("ambiguities");
    }

    @Test
    void anAnswerTooDeepToBeStoredIsNotAdmitted() {
        assertThat(places(with(PASS, "/limitations", "[".repeat(219) + "]".repeat(219)), Dockets.plain()))
                .containsExactly("");
    }

    @Test
    void anAnswerOfTooManyPartsIsRefusedBeforeItIsHeld() {
        String swarm = "{\"limitations\": [" + "{},".repeat(300_000) + "{}]}";

        assertThat(ProposalValidator.of(swarm, Dockets.plain()).faults().get(0).toString())
                .contains("500,000");
    }

    @Test
    void aProposalThatNeedsNoRepairStandsAsItIs() {
        assertThat(ProposalRepair.admit(FAIL, PASS, Dockets.plain()).judgment()).isEqualTo(Judgment.FAIL);
    }

    @Test
    void faultsAreListedUpToALimitAndThenCannotBeRepaired() {
        String cited = "{'observationRef': 'obs:99', 'supports': 'x'}";
        List<Fault> faults = ProposalValidator.of(
                        with(PASS, "/claims/0/evidence", "[" + (cited + ",").repeat(5_000) + cited + "]"),
                        Dockets.plain())
                .faults();

        assertThat(faults).hasSize(1_001);
        assertThat(ProposalRepair.possible(faults)).isFalse();
    }

    @Test
    void aFactIsReadOnceHoweverOftenItIsCited() {
        EvaluationState plain = Dockets.plain();
        List<String> read = new ArrayList<>();
        var counting = new EvaluationState(
                plain.targets(),
                List.of(),
                false,
                List.of(),
                plain.facts(),
                fact -> {
                    read.add(fact.ref());
                    return plain.contents().apply(fact);
                },
                List.of());
        String again =
                with(PASS, "/claims/0/evidence/-", "{'observationRef': 'obs:1', 'supports': 'x', 'excerpt': '5'}");

        assertThat(ProposalValidator.of(again, counting).judgment()).isEqualTo(Judgment.PASS);
        assertThat(read).containsExactly("obs:1");
    }

    @Test
    void obligationsAreHeldToOneDepthInWhateverOrderTheyCome() {
        String chain = PASS;
        for (int level = 2; level <= 101; level++) {
            assertThat(places(chain, Dockets.plain())).isEmpty();
            chain = with(
                    chain,
                    "/obligations/-",
                    "{'id': 'o" + level + "', 'sourceId': 'spec', 'kind': 'all', 'children': ['o" + (level - 1)
                            + "']}");
        }

        assertThat(places(chain, Dockets.plain())).containsExactly("/obligations/100");
    }

    @Test
    void aParentWithModeExecutionIsNotPassedOnFileReadsAlone() {
        String nested = with(
                PASS,
                "/obligations/0/mode",
                "'static'",
                "/obligations/-",
                "{'id': 'p', 'sourceId': 'spec', 'kind': 'all', 'children': ['o1'], 'mode': 'execution'}");
        String read = with(nested, "/claims/0/evidence", "[{'observationRef': 'obs:2', 'supports': 'a + b'}]");

        assertThat(admitted(nested, Dockets.plain())).isEqualTo(Judgment.PASS);
        assertThat(places(read, Dockets.plain())).containsExactly("/claims");
    }

    @Test
    void aFindingOnADoubtedFailureDoesNotCarryAnotherThatHasNone() {
        String two = with(
                FAIL,
                "/claims/0/evidence",
                "[{'observationRef': 'obs:3', 'supports': 'crashed'}]",
                "/obligations/-",
                "{'id': 'o2', 'sourceId': 'spec', 'expectation': 'Exits'}",
                "/claims/-",
                "{'obligationId': 'o2', 'judgment': 'fail', 'evidence': [{'observationRef': 'obs:1', 'supports': '0'}]}");

        assertThat(places(two, Dockets.plain())).containsExactly("/findings");
        assertThat(admitted(with(two, "/findings/0/obligationIds/-", "'o2'"), Dockets.plain()))
                .isEqualTo(Judgment.FAIL);
    }

    private static EvaluationState checked(Judgment judgment) {
        return Dockets.of(
                List.of(CALLERS), List.of(new Assessment("c", judgment, "", List.of("obs:1"))), List.of(), false);
    }

    @Test
    void aSupportedVerdictIsAdmittedEvenInACodeFence() {
        assertThat(admitted(PASS, Dockets.plain())).isEqualTo(Judgment.PASS);
        assertThat(admitted("Here it is:\r\n```json\r\n" + FAIL + "\r\n```\r\n", Dockets.plain()))
                .isEqualTo(Judgment.FAIL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "PASS", "\"PASS\"", "[]", "{", "{} {}", "null"})
    void whatIsNotOneObjectIsRefusedAsAWhole(String answer) {
        assertThat(places(answer, Dockets.plain())).containsExactly("");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /claims/0/evidence/0/observationRef | 'obs:99'  |
            /claims/0/evidence/0/observationRef | 'obs:4'   |
            /claims/0/evidence/0/observationRef | 'obs:5'   |
            /claims/0/evidence/0/observationRef | 'obs:2'   | /claims/0/evidence
            /claims/0/evidence/0/excerpt        | 'six'     |
            /claims/0/evidence/0/supports       | ' '       |
            /claims/0/evidence                  | []        |
            /claims/0/obligationId              | 'o2'      |
            /claims/0/judgment                  | 'indeterminate' | /claims/0/reasoning
            /claims                             | []        | /judgment
            /obligations/0/quote                | 'product' |
            /obligations/0/sourceId             | 'guess'   |
            /obligations/0/applicable           | false     | /obligations/0
            /obligations/0/needRef              | 'need:1'  |
            /sourceReviews/0/complete           | false     | /sourceReviews
            /ambiguities                        | ['which?'] |
            /ambiguites                         | ['which?'] |
            /judgment                           | 'indeterminate' |
            /format                             | 'v1'      |
            /findings | [{'id': 'f', 'obligationIds': ['o1'], 'description': 'x'}] | /findings/0/obligationIds/0
            """)
    void eachFaultNamesItsPlace(String changed, String value, @Nullable String place) {
        assertThat(places(with(PASS, changed, value), Dockets.plain())).contains(requireNonNullElse(place, changed));
    }

    @Test
    void aJudgeMayWithholdAPassForAnAmbiguity() {
        assertThat(admitted(with(PASS, "/judgment", "'indeterminate'", "/ambiguities", "['which?']"), Dockets.plain()))
                .isEqualTo(Judgment.INDETERMINATE);
    }

    @Test
    void theCallersObligationsAreImpliedAndStayAsTheyAre() {
        assertThat(places(PASS, Dockets.of(List.of(CALLERS), List.of(), List.of(), false)))
                .containsExactly("/judgment");
        assertThat(admitted(
                        with(PASS, "/obligations/-", "{'id': 'c', 'quote': 'exits with 2'}"), checked(Judgment.PASS)))
                .isEqualTo(Judgment.PASS);
        assertThat(places(with(PASS, "/obligations/-", "{'id': 'c', 'quote': 'exits'}"), checked(Judgment.PASS)))
                .containsExactly("/obligations/1/quote");
        assertThat(places(
                        with(
                                PASS,
                                "/obligations/-",
                                "{'id': 'or', 'sourceId': 'spec', 'kind': 'any', 'children': ['o1', 'c']}"),
                        checked(Judgment.FAIL)))
                .containsExactly("/obligations/1/children/1");
    }

    @Test
    void aClaimCannotOverruleADeclaredCheck() {
        String claim = with(
                PASS,
                "/claims/-",
                "{'obligationId': 'c', 'judgment': 'pass', 'evidence': [{'observationRef': 'obs:1', 'supports': 'x'}]}");
        assertThat(places(claim, checked(Judgment.FAIL))).contains("/claims/1/judgment");
        assertThat(places(claim, checked(Judgment.INDETERMINATE))).contains("/claims/1/judgment");
    }

    @Test
    void aFailNeedsAFindingAndMayLeaveTheRestOutUnlessThereAreGroups() {
        assertThat(places(with(FAIL, "/findings", "[]"), Dockets.plain())).containsExactly("/findings");
        String brief = with(
                FAIL,
                "/sourceReviews",
                "[]",
                "/obligations/-",
                "{'id': 'o2', 'sourceId': 'spec', 'expectation': 'Rejects'}");
        assertThat(admitted(brief, Dockets.plain())).isEqualTo(Judgment.FAIL);
        assertThat(ProposalValidator.of(brief, Dockets.plain()).notes())
                .extracting(note -> note.code())
                .containsExactly("unreviewed");
        assertThat(places(brief, Dockets.of(List.of(), List.of(), List.of(), true)))
                .containsExactly("/claims");
    }

    @Test
    void aCrashConvictsOnlyWithAnotherFactThatClearsTheEnvironment() {
        String crash = with(FAIL, "/claims/0/evidence", "[{'observationRef': 'obs:3', 'supports': 'crashed'}]");
        String sound = "{'status': '%s', 'reasoning': 'it ran before', 'evidenceIds': ['%s']}";
        assertThat(admitted(crash, Dockets.plain())).isEqualTo(Judgment.INDETERMINATE);
        assertThat(ProposalValidator.of(crash, Dockets.plain()).doubts())
                .extracting(Fault::place)
                .containsExactly("/claims/0/preconditions");
        for (String place : List.of("/claims/0/preconditions", "/findings/0/preconditions")) {
            assertThat(admitted(with(crash, place, sound.formatted("satisfied", "obs:1")), Dockets.plain()))
                    .isEqualTo(Judgment.FAIL);
            assertThat(admitted(with(crash, place, sound.formatted("satisfied", "obs:3")), Dockets.plain()))
                    .isEqualTo(Judgment.INDETERMINATE);
            assertThat(admitted(with(crash, place, sound.formatted("unknown", "obs:1")), Dockets.plain()))
                    .isEqualTo(Judgment.INDETERMINATE);
        }
    }

    @Test
    void aFactAfterAVoidOneAndAPageThatWasBlockedAreDoubtedLikeACrash() {
        EvaluationState plain = Dockets.plain();
        var voided = new RecordedFact(
                "obs:0", "http", RecordedFact.Purpose.SETUP, Json.object(), "", "", Json.object(), List.of("db.json"));
        List<RecordedFact> facts = new ArrayList<>(plain.facts());
        facts.add(voided);
        var state =
                new EvaluationState(plain.targets(), List.of(), false, List.of(), facts, plain.contents(), List.of());
        var blocked = new EvaluationState(
                plain.targets(),
                List.of(),
                false,
                List.of(),
                plain.facts(),
                fact -> ((ObjectNode) plain.contents().apply(fact)).deepCopy().set("blocked", Json.of(List.of("x"))),
                List.of());

        assertThat(admitted(FAIL, blocked)).isEqualTo(Judgment.INDETERMINATE);
        assertThat(admitted(FAIL, state)).isEqualTo(Judgment.FAIL);
        Collections.rotate(facts, 1);
        assertThat(admitted(FAIL, state)).isEqualTo(Judgment.INDETERMINATE);
        assertThat(admitted(PASS, state)).isEqualTo(Judgment.PASS);
    }

    @Test
    void aKilledProcessIsDoubtedLikeACrashAndTheNearestPreconditionsStand() {
        String killed = with(FAIL, "/claims/0/evidence", "[{'observationRef': 'obs:6', 'supports': 'hung'}]");
        String sound = "{'status': 'satisfied', 'reasoning': 'it ran before', 'evidenceIds': ['obs:1']}";
        String unsound = sound.replace("satisfied", "unsatisfied");
        String assured = with(killed, "/preconditions", sound);

        assertThat(admitted(killed, Dockets.plain())).isEqualTo(Judgment.INDETERMINATE);
        assertThat(admitted(assured, Dockets.plain())).isEqualTo(Judgment.FAIL);
        for (String nearer : List.of("/claims/0/preconditions", "/findings/0/preconditions")) {
            assertThat(admitted(with(assured, nearer, unsound), Dockets.plain()))
                    .isEqualTo(Judgment.INDETERMINATE);
            assertThat(admitted(with(killed, "/preconditions", unsound, nearer, sound), Dockets.plain()))
                    .isEqualTo(Judgment.FAIL);
        }
    }

    @Test
    void aNeedIsAnsweredByItsOwnComparisonOrThroughAConditional() {
        EvaluationState state = Dockets.of(
                List.of(), List.of(), List.of(new RequestedEvidence("need:1", "spec", "Adds", "a run")), false);
        String addressed = with(PASS, "/needReviews", "[{'needRef': 'need:1', 'disposition': 'addressed'}]");
        String answered = with(addressed, "/obligations/0/needRef", "'need:1'");
        String waived = with(addressed, "/needReviews/0/disposition", "'not-required'");
        assertThat(places(PASS, state)).containsExactly("/needReviews");
        assertThat(places(addressed, state)).containsExactly("/needReviews/0/disposition");
        assertThat(places(waived, state)).containsExactly("/needReviews/0/disposition");
        assertThat(places(with(answered, "/obligations/0/expectation", "'Runs'"), state))
                .containsExactly("/obligations/0/expectation");
        assertThat(admitted(answered, state)).isEqualTo(Judgment.PASS);
        assertThat(admitted(
                        with(
                                waived,
                                "/obligations/-",
                                "{'id': 'n', 'sourceId': 'spec', 'expectation': 'Adds', 'needRef': 'need:1'}",
                                "/obligations/-",
                                "{'id': 'if', 'sourceId': 'spec', 'kind': 'conditional', 'children': ['n'], 'applicable': false, 'reason': 'no'}"),
                        state))
                .isEqualTo(Judgment.PASS);
    }

    @Test
    void aRepairChangesOnlyWhatWasDiagnosed() {
        String slip = with(PASS, "/claims/0/evidence/0/excerpt", "'six'");
        assertThat(ProposalRepair.admit(slip, PASS, Dockets.plain()).judgment()).isEqualTo(Judgment.PASS);
        assertThat(ProposalRepair.admit(slip, FAIL, Dockets.plain()).faults())
                .extracting(Fault::place)
                .containsExactly("/judgment", "/claims/0/judgment", "/findings");
        assertThat(ProposalRepair.admit(
                                slip, with(PASS, "/claims/0/evidence/0/observationRef", "'obs:3'"), Dockets.plain())
                        .faults())
                .extracting(Fault::code)
                .containsExactly("repair");
        assertThat(ProposalRepair.admit(with(PASS, "/sourceReviews", "[]"), PASS, Dockets.plain())
                        .faults())
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            remove  | /claims/0/evidence/0/excerpt | true
            replace | /claims/0/evidence/0/excerpt | true
            replace | /claims/0/evidence/0/supports | false
            replace | /claims/7/evidence/0/excerpt | false
            remove  | /claims/0/evidence/0 | false
            replace | claims | false
            move    | /claims/0/evidence/0/excerpt | false
            """)
    void aPatchChangesOnlyWhatWasDiagnosed(String op, String path, boolean admitted) {
        String slip = with(PASS, "/claims/0/evidence/0/excerpt", "'six'");
        String patch = """
                {"format": "repair-v1", "patch": [{"op": "%s", "path": "%s", "value": "5"}]}""".formatted(op, path);
        assertThat(ProposalRepair.admit(slip, patch, Dockets.plain()).faults().isEmpty())
                .isEqualTo(admitted);
    }
}
