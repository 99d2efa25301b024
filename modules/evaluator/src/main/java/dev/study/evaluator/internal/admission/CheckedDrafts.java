package dev.study.evaluator.internal.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Sha256;
import dev.study.evaluator.Fault;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * The drafts of one turn that passed their check. A judge answers with a draft's receipt, since writing it out again
 * costs as much as the first time, and may change it.
 */
public final class CheckedDrafts {
    private static final int MOST_KEPT = 20;

    private final Function<String, List<Fault>> admission;
    private final Map<String, String> byReceipt = new LinkedHashMap<>();

    public CheckedDrafts(Function<String, List<Fault>> admission) {
        this.admission = admission;
    }

    public static String receipt(String draft) {
        return "draft:" + Sha256.of(draft.getBytes(UTF_8)).substring(0, 8);
    }

    /** The faults of an answer, which may be a receipt. A draft with none is kept. */
    public synchronized List<Fault> check(String answer) {
        String draft = resolve(answer);
        if (receiptIn(draft).isPresent()) {
            return List.of(
                    new Fault("/receipt", "format", "is none that check gave in this turn; check the draft again"));
        }
        List<Fault> faults = admission.apply(draft);
        if (faults.isEmpty()) {
            byReceipt.put(receipt(answer), draft);
            if (byReceipt.size() > MOST_KEPT) {
                byReceipt.remove(byReceipt.keySet().iterator().next());
            }
        }
        return faults;
    }

    /** The draft whose receipt the answer is, or else the answer. */
    public synchronized String resolve(String answer) {
        return receiptIn(answer).map(byReceipt::get).orElse(answer);
    }

    private static Optional<String> receiptIn(String answer) {
        JsonNode json = AgentAnswerJson.of(answer).json();
        // Beside a whole answer, a receipt would leave it open which of the two is meant.
        return json.has("format") ? Optional.empty() : json.path("receipt").stringValueOpt();
    }
}
