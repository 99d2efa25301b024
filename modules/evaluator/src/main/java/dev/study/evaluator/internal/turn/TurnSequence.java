package dev.study.evaluator.internal.turn;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.Turn.Phase;
import dev.study.evaluator.internal.admission.AcceptedJudgments;
import dev.study.evaluator.internal.admission.AgentAnswerJson;
import dev.study.evaluator.internal.admission.CounterReview;
import dev.study.evaluator.internal.admission.EvaluationState;
import dev.study.evaluator.internal.admission.EvidenceRequest;
import dev.study.evaluator.internal.admission.JudgeAnswers;
import dev.study.evaluator.internal.admission.ProposalRepair;
import dev.study.evaluator.internal.admission.ProposalValidator;
import dev.study.evaluator.internal.admission.RequestedEvidence;
import dev.study.evaluator.internal.admission.TurnIndexBuilder;
import dev.study.evaluator.internal.agent.AgentGuidance;
import dev.study.evaluator.internal.agent.AgentRunner;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.observe.DeliveryObserver;
import dev.study.evaluator.internal.observe.EvaluationClock;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.rules.EvaluationEnding;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.store.EvaluationWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the collector's and the judge's turns in order, and gives each its share of the evaluation's time. */
public final class TurnSequence {
    private static final int COLLECTION_PERCENT = 45;
    private static final int LIVE_PERCENT = 70;
    private static final int SUPPLEMENT_PERCENT = 5;
    private static final int COUNTER_REVIEW_PERCENT = 45;
    private static final int MOST_SUPPLEMENTS = 2;
    private static final int SUPPLEMENT_INVOCATIONS = 3;

    private final AgentSettings agents;
    private final TurnInvoker invoker;
    private final EvaluationClock clock;
    private final EvaluationUsage usage;
    private final AgentRequestHandler requestHandler;
    private final EvaluationWriter writer;
    private final EvaluationState checked;
    private final List<Diagnostic> diagnostics;
    private final List<String> notes = new ArrayList<>();
    private final List<RequestedEvidence> needs = new CopyOnWriteArrayList<>();
    private List<RecordedFact> shown = List.of();
    private int supplementsLeft = MOST_SUPPLEMENTS;
    private long verdictUntil;
    private @Nullable String proposal;
    private @Nullable String repair;
    private @Nullable String counterReview;

    /**
     * @param checked the evaluation's state once the declared checks have run
     * @param diagnostics Study's own so far, which agents are told of. Those of the turns are added
     */
    public TurnSequence(
            AgentSettings agents,
            TurnInvoker invoker,
            EvaluationClock clock,
            EvaluationUsage usage,
            DeliveryObserver observer,
            EvaluationWriter writer,
            EvaluationState checked,
            List<Diagnostic> diagnostics) {
        this.agents = agents;
        this.invoker = invoker;
        this.clock = clock;
        this.usage = usage;
        this.requestHandler = new AgentRequestHandler(observer, writer, agents.maxActions());
        this.writer = writer;
        this.checked = checked;
        this.diagnostics = diagnostics;
        diagnostics.forEach(noted -> notes.add(writer.secrets().redact(noted.message())));
    }

    public List<RequestedEvidence> needs() {
        return List.copyOf(needs);
    }

    public JsonNode plan() {
        return requestHandler.plan();
    }

    public JudgeAnswers answers() {
        return new JudgeAnswers(proposal, repair, agents.counterReview() && proposal != null, counterReview);
    }

    /** Each read of a fact asks for it, so the facts are masked anew only when there are more of them. */
    private synchronized EvaluationState currentState() {
        List<RecordedFact> facts = writer.facts();
        if (facts.size() != shown.size()) {
            shown = facts.stream()
                    .map(fact -> Json.MAPPER.treeToValue(writer.redacted(fact), RecordedFact.class))
                    .toList();
        }
        return new EvaluationState(
                checked.targets(),
                checked.obligations(),
                checked.grouped(),
                checked.checked(),
                shown,
                checked.contents(),
                needs());
    }

    /** Collects and reviews, while the services are up. */
    public EvaluationEnding collectAndReview() throws ObservationRefusedException {

        if (checked.failedByChecks() && !checked.grouped()) {
            // No claim could change the verdict, so none is paid for.
            return EvaluationEnding.COMPLETED;
        }
        boolean starved = false;
        if (agents.collector() != null && usage.invocationsLeft() > (agents.judge() == null ? 0 : 1)) {
            Failure failure =
                    collect(Phase.COLLECT, percent(COLLECTION_PERCENT)).failure();
            starved = failure != null && failure.cause() == Cause.CAPACITY;
        } else if (agents.collector() != null) {
            starved = true;
            diagnostics.add(new Diagnostic("collect", "budget.invocations leaves none for the collector"));
        }
        EvaluationEnding ending;
        if (deliveryFacts() == 0) {
            diagnostics.add(new Diagnostic("no-delivery-evidence", "nothing of the delivery was observed"));
            ending = starved ? EvaluationEnding.UNADMITTED : EvaluationEnding.COMPLETED;
        } else {
            ending = agents.judge() == null ? EvaluationEnding.COMPLETED : review();
        }
        requestHandler.outages().forEach(words -> diagnostics.add(new Diagnostic("unavailable", words)));
        return ending;
    }

    private long deliveryFacts() {
        return currentState().facts().stream()
                .filter(fact -> fact.purpose() == RecordedFact.Purpose.DELIVERY && !fact.launches())
                .count();
    }

    /** Whatever becomes of the collector, the facts that it got are kept. */
    private TurnInvoker.TurnResult collect(Phase phase, long until) throws ObservationRefusedException {
        requestHandler.beginTurn();
        ObjectNode index =
                index(phase).put("actionsLeft", requestHandler.actionsLeft()).set("coverage", requestHandler.plan());
        return invoke(
                phase,
                index,
                draft -> ProposalValidator.of(draft, currentState()).diagnostics(),
                until);
    }

    private EvaluationEnding review() throws ObservationRefusedException {
        while (canSupplement(1)) {
            TurnInvoker.TurnResult result =
                    invoke(Phase.REVIEW, index(Phase.REVIEW), this::checkReview, percent(LIVE_PERCENT));
            if (result.failure() != null && result.failure().cause() == Cause.DEADLINE) {
                break;
            }
            Optional<EvidenceRequest> request =
                    result.failure() == null ? EvidenceRequest.read(result.answer(), currentState()) : Optional.empty();
            if (request.isEmpty()) {
                verdictUntil = finalWindow();
                return proposed(result);
            }
            if (!accept(request.get())) {
                return EvaluationEnding.UNADMITTED;
            }
            long before = deliveryFacts();
            if (canSupplement(0)) {
                collect(Phase.SUPPLEMENT, percent(LIVE_PERCENT));
            }
            supplementsLeft = deliveryFacts() == before ? 0 : supplementsLeft - 1;
        }
        verdictUntil = finalWindow();
        TurnInvoker.TurnResult result = invoke(
                Phase.FINAL,
                index(Phase.FINAL),
                draft -> ProposalValidator.of(draft, currentState()).diagnostics(),
                verdictUntil);
        if (result.failure() == null
                && EvidenceRequest.read(result.answer(), currentState()).isPresent()) {
            diagnostics.add(
                    new Diagnostic("no-supplement", "the judge asked for evidence when no supplement was left"));
        }
        return proposed(result);
    }

    /** @param before the invocations that come before it */
    private boolean canSupplement(int before) {
        return agents.collector() != null
                && supplementsLeft > 0
                && requestHandler.hasActions()
                && usage.invocationsLeft() - before >= SUPPLEMENT_INVOCATIONS
                && percent(LIVE_PERCENT) - clock.elapsed() >= percent(SUPPLEMENT_PERCENT);
    }

    private List<Fault> checkReview(String draft) {
        return EvidenceRequest.read(draft, currentState())
                .map(EvidenceRequest::faults)
                .orElseGet(() -> ProposalValidator.of(draft, currentState()).diagnostics());
    }

    private boolean accept(EvidenceRequest request) {
        diagnostics.addAll(AcceptedJudgments.asDiagnostics("not-admitted", request.faults()));
        needs.addAll(request.needs());
        request.needs().forEach(need -> writer.append("need", need));
        return request.faults().isEmpty();
    }

    private EvaluationEnding proposed(TurnInvoker.TurnResult result) {
        if (result.failure() != null) {
            return result.failure().cause() == Cause.DEADLINE
                    ? EvaluationEnding.OUT_OF_TIME
                    : EvaluationEnding.UNADMITTED;
        }
        proposal = result.answer();
        return EvaluationEnding.COMPLETED;
    }

    /** The end of the judge's part of the time that is left. */
    private long finalWindow() {
        long left = clock.duration() - clock.elapsed();
        return clock.duration() - (agents.counterReview() ? left / 100 * COUNTER_REVIEW_PERCENT : 0);
    }

    /** Admits the proposal again once the services have closed, and has it repaired and counter-reviewed. */
    public void repairAndCounterReview() throws ObservationRefusedException {
        String first = proposal;
        if (first == null) {
            return;
        }
        EvaluationState state = currentState();
        List<Fault> faults = ProposalValidator.of(first, state).faults();
        if (ProposalRepair.possible(faults)) {
            ObjectNode index = index(Phase.REPAIR)
                    .set("proposal", AgentAnswerJson.of(first).json())
                    .set("diagnostics", Json.of(faults));
            TurnInvoker.TurnResult result = invoke(
                    Phase.REPAIR,
                    index,
                    draft -> ProposalRepair.admit(first, draft, state).faults(),
                    verdictUntil);
            repair = result.failure() == null ? result.answer() : null;
        }
        if (agents.counterReview()
                && answers().admit(state).orElseThrow().judgment() != Judgment.INDETERMINATE
                && !state.failedByChecks()) {
            ObjectNode index = index(Phase.COUNTER_REVIEW)
                    .set(
                            "proposal",
                            AgentAnswerJson.of(requireNonNull(answers().repaired()))
                                    .json());
            long until = Math.min(clock.duration(), clock.elapsed() + (clock.duration() - verdictUntil));
            TurnInvoker.TurnResult result = invoke(
                    Phase.COUNTER_REVIEW,
                    index,
                    draft -> CounterReview.read(draft, state).diagnostics(),
                    until);
            counterReview = result.failure() == null ? result.answer() : null;
        }
    }

    private ObjectNode index(Phase phase) {
        return Json.object()
                .put("role", phase.collects() ? "collector" : "judge")
                .put("phase", phase.toString())
                .setAll(TurnIndexBuilder.of(currentState()))
                .put("canSupplement", phase == Phase.REVIEW)
                .set(
                        "notes",
                        Json.of(Stream.concat(notes.stream(), requestHandler.outages().stream())
                                .toList()));
    }

    private TurnInvoker.TurnResult invoke(
            Phase phase, ObjectNode index, Function<String, List<Fault>> check, long until)
            throws ObservationRefusedException {
        AgentRunner runner = requireNonNull(phase.collects() ? agents.collector() : agents.judge());
        TurnInvoker.TurnResult result = invoker.invoke(
                runner,
                new ActiveTurn.TurnSpec(
                        phase,
                        writer.secrets().redact(AgentGuidance.of(phase, agents.guidance())),
                        index,
                        this::currentState,
                        check),
                requestHandler,
                until);
        if (result.failure() != null) {
            diagnostics.add(new Diagnostic(
                    phase.toString(),
                    "the " + index.path("role").asString() + " gave no answer (" + phase + "): "
                            + result.failure().message()));
        }
        return result;
    }

    private long percent(int share) {
        return (long) (clock.duration() * (share / 100.0));
    }
}
