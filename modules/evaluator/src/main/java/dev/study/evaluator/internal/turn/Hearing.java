package dev.study.evaluator.internal.turn;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.Turn.Phase;
import dev.study.evaluator.internal.admission.Admission;
import dev.study.evaluator.internal.admission.Answers;
import dev.study.evaluator.internal.admission.Conclusion;
import dev.study.evaluator.internal.admission.CounterReview;
import dev.study.evaluator.internal.admission.Docket;
import dev.study.evaluator.internal.admission.EvidenceRequest;
import dev.study.evaluator.internal.admission.Index;
import dev.study.evaluator.internal.admission.Need;
import dev.study.evaluator.internal.admission.Part;
import dev.study.evaluator.internal.admission.Repair;
import dev.study.evaluator.internal.agent.Agents;
import dev.study.evaluator.internal.agent.Player;
import dev.study.evaluator.internal.observe.Clock;
import dev.study.evaluator.internal.observe.Observer;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.rules.Ending;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.store.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The order of the turns, and the window of each on the one clock. */
public final class Hearing {
    private static final int COLLECTION_PERCENT = 45;
    private static final int LIVE_PERCENT = 70;
    private static final int SUPPLEMENT_PERCENT = 5;
    private static final int COUNTER_REVIEW_PERCENT = 45;
    private static final int MOST_SUPPLEMENTS = 2;
    private static final int SUPPLEMENT_INVOCATIONS = 3;

    private final Agents agents;
    private final Invoker invoker;
    private final Clock clock;
    private final Tally tally;
    private final Channels channels;
    private final Ledger ledger;
    private final Docket checked;
    private final List<Diagnostic> diagnostics;
    private final List<String> notes = new ArrayList<>();
    private final List<Need> needs = new CopyOnWriteArrayList<>();
    private List<Fact> shown = List.of();
    private int supplementsLeft = MOST_SUPPLEMENTS;
    private long verdictUntil;
    private @Nullable String proposal;
    private @Nullable String repair;
    private @Nullable String counterReview;

    /**
     * @param checked the docket once the declared checks have run
     * @param diagnostics Study's own so far, which agents are told of. Those of the turns are added
     */
    public Hearing(
            Agents agents,
            Invoker invoker,
            Clock clock,
            Tally tally,
            Observer observer,
            Ledger ledger,
            Docket checked,
            List<Diagnostic> diagnostics) {
        this.agents = agents;
        this.invoker = invoker;
        this.clock = clock;
        this.tally = tally;
        this.channels = new Channels(observer, ledger, agents.maxActions());
        this.ledger = ledger;
        this.checked = checked;
        this.diagnostics = diagnostics;
        diagnostics.forEach(noted -> notes.add(ledger.secrets().redact(noted.message())));
    }

    public List<Need> needs() {
        return List.copyOf(needs);
    }

    public JsonNode plan() {
        return channels.plan();
    }

    public Answers answers() {
        return new Answers(proposal, repair, agents.counterReview() && proposal != null, counterReview);
    }

    /** Each read of a fact asks for it, so the facts are masked anew only when there are more of them. */
    private synchronized Docket docket() {
        List<Fact> facts = ledger.facts();
        if (facts.size() != shown.size()) {
            shown = facts.stream()
                    .map(fact -> Json.MAPPER.treeToValue(ledger.redacted(fact), Fact.class))
                    .toList();
        }
        return new Docket(
                checked.targets(),
                checked.obligations(),
                checked.grouped(),
                checked.checked(),
                shown,
                checked.contents(),
                needs());
    }

    /** Collects and reviews, while the services are up. */
    public Ending whileLive() throws Refusal {

        if (checked.failedByChecks() && !checked.grouped()) {
            // No claim could change the verdict, so none is paid for.
            return Ending.COMPLETED;
        }
        boolean starved = false;
        if (agents.collector() != null && tally.invocationsLeft() > (agents.judge() == null ? 0 : 1)) {
            Failure failure =
                    collect(Phase.COLLECT, percent(COLLECTION_PERCENT)).failure();
            starved = failure != null && failure.cause() == Cause.CAPACITY;
        } else if (agents.collector() != null) {
            starved = true;
            diagnostics.add(new Diagnostic("collect", "budget.invocations leaves none for the collector"));
        }
        Ending ending;
        if (deliveryFacts() == 0) {
            diagnostics.add(new Diagnostic("no-delivery-evidence", "nothing of the delivery was observed"));
            ending = starved ? Ending.UNADMITTED : Ending.COMPLETED;
        } else {
            ending = agents.judge() == null ? Ending.COMPLETED : review();
        }
        channels.outages().forEach(words -> diagnostics.add(new Diagnostic("unavailable", words)));
        return ending;
    }

    private long deliveryFacts() {
        return docket().facts().stream()
                .filter(fact -> fact.purpose() == Fact.Purpose.DELIVERY)
                .count();
    }

    /** Whatever becomes of the collector, the facts that it got are kept. */
    private Invoker.Said collect(Phase phase, long until) throws Refusal {
        ObjectNode index =
                index(phase).put("actionsLeft", channels.actionsLeft()).set("coverage", channels.plan());
        return invoke(phase, index, draft -> Admission.of(draft, docket()).diagnostics(), until);
    }

    private Ending review() throws Refusal {
        while (canSupplement(1)) {
            Invoker.Said said = invoke(Phase.REVIEW, index(Phase.REVIEW), this::checkReview, percent(LIVE_PERCENT));
            if (said.failure() != null && said.failure().cause() == Cause.DEADLINE) {
                break;
            }
            Optional<EvidenceRequest> request =
                    said.failure() == null ? EvidenceRequest.read(said.answer(), docket()) : Optional.empty();
            if (request.isEmpty()) {
                verdictUntil = finalWindow();
                return proposed(said);
            }
            if (!accept(request.get())) {
                return Ending.UNADMITTED;
            }
            long before = deliveryFacts();
            if (canSupplement(0)) {
                collect(Phase.SUPPLEMENT, percent(LIVE_PERCENT));
            }
            supplementsLeft = deliveryFacts() == before ? 0 : supplementsLeft - 1;
        }
        verdictUntil = finalWindow();
        Invoker.Said said = invoke(
                Phase.FINAL,
                index(Phase.FINAL),
                draft -> Admission.of(draft, docket()).diagnostics(),
                verdictUntil);
        if (said.failure() == null
                && EvidenceRequest.read(said.answer(), docket()).isPresent()) {
            diagnostics.add(
                    new Diagnostic("no-supplement", "the judge asked for evidence when no supplement was left"));
        }
        return proposed(said);
    }

    /** @param before the invocations that come before it */
    private boolean canSupplement(int before) {
        return agents.collector() != null
                && supplementsLeft > 0
                && channels.actionsLeft() > 0
                && tally.invocationsLeft() - before >= SUPPLEMENT_INVOCATIONS
                && percent(LIVE_PERCENT) - clock.elapsed() >= percent(SUPPLEMENT_PERCENT);
    }

    private List<Fault> checkReview(String draft) {
        return EvidenceRequest.read(draft, docket())
                .map(EvidenceRequest::faults)
                .orElseGet(() -> Admission.of(draft, docket()).diagnostics());
    }

    private boolean accept(EvidenceRequest request) {
        diagnostics.addAll(Conclusion.worded("not-admitted", request.faults()));
        needs.addAll(request.needs());
        request.needs().forEach(need -> ledger.append("need", need));
        return request.faults().isEmpty();
    }

    private Ending proposed(Invoker.Said said) {
        if (said.failure() != null) {
            return said.failure().cause() == Cause.DEADLINE ? Ending.OUT_OF_TIME : Ending.UNADMITTED;
        }
        proposal = said.answer();
        return Ending.COMPLETED;
    }

    /** The end of the judge's part of the time that is left. */
    private long finalWindow() {
        long left = clock.duration() - clock.elapsed();
        return clock.duration() - (agents.counterReview() ? left / 100 * COUNTER_REVIEW_PERCENT : 0);
    }

    /** Admits the proposal again once the services have closed, and has it repaired and counter-reviewed. */
    public void afterwards() throws Refusal {
        String first = proposal;
        if (first == null) {
            return;
        }
        Docket docket = docket();
        List<Fault> faults = Admission.of(first, docket).faults();
        if (Repair.possible(faults)) {
            ObjectNode index =
                    index(Phase.REPAIR).set("proposal", Part.of(first).json()).set("diagnostics", Json.of(faults));
            Invoker.Said said = invoke(
                    Phase.REPAIR,
                    index,
                    draft -> Repair.admit(first, draft, docket).faults(),
                    verdictUntil);
            repair = said.failure() == null ? said.answer() : null;
        }
        if (agents.counterReview()
                && answers().admit(docket).orElseThrow().judgment() != Judgment.INDETERMINATE
                && !docket.failedByChecks()) {
            ObjectNode index = index(Phase.COUNTER_REVIEW)
                    .set("proposal", Part.of(requireNonNullElse(repair, first)).json());
            long until = Math.min(clock.duration(), clock.elapsed() + (clock.duration() - verdictUntil));
            Invoker.Said said = invoke(
                    Phase.COUNTER_REVIEW,
                    index,
                    draft -> CounterReview.read(draft, docket).diagnostics(),
                    until);
            counterReview = said.failure() == null ? said.answer() : null;
        }
    }

    private ObjectNode index(Phase phase) {
        return Json.object()
                .put("role", phase.collects() ? "collector" : "judge")
                .put("phase", phase.toString())
                .setAll(Index.of(docket()))
                .put("canSupplement", phase == Phase.REVIEW)
                .set(
                        "notes",
                        Json.of(Stream.concat(notes.stream(), channels.outages().stream())
                                .toList()));
    }

    private Invoker.Said invoke(Phase phase, ObjectNode index, Function<String, List<Fault>> check, long until)
            throws Refusal {
        Player player = requireNonNull(phase.collects() ? agents.collector() : agents.judge());
        Invoker.Said said = invoker.invoke(player, new Desk.Brief(phase, index, this::docket, check), channels, until);
        if (said.failure() != null) {
            diagnostics.add(new Diagnostic(
                    phase.toString(),
                    "the " + index.path("role").asString() + " gave no answer (" + phase + "): "
                            + said.failure().message()));
        }
        return said;
    }

    private long percent(int share) {
        return (long) (clock.duration() * (share / 100.0));
    }
}
