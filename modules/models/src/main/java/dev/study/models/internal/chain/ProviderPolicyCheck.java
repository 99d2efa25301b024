package dev.study.models.internal.chain;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.OllamaWire;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks one trial's requests against what its providers declare: their pins, roles and procedures. */
final class ProviderPolicyCheck {
    private final ModelCallContext trial;
    private final Map<String, Integer> asked = new HashMap<>();
    private final List<ModelProvider> providers = new ArrayList<>();
    private boolean checked;

    ProviderPolicyCheck(ModelCallContext trial) {
        this.trial = trial;
    }

    void open(Collection<ModelProvider> used) {
        for (ModelProvider provider : used) {
            provider.lifecycle().before(trial);
            providers.add(provider);
        }
    }

    /** Throws unless the request may be made. A resend is not asked about again. */
    void admit(PreparedRequest request) {
        if (request.route().free()) {
            return; // It runs no model.
        }
        ModelProvider provider = request.provider();
        // A probability judge asks for a context even when none is declared, and can do with the model's smaller one.
        boolean probability = request.role() == Role.JUDGE && request.route() == OllamaWire.GENERATE;
        long context =
                probability ? 0 : request.body().path("options").path("num_ctx").longValue(0);
        Optional<String> unfit = provider.lifecycle()
                .refuses(request.model())
                .or(() -> provider.lifecycle().exceeds(request.model(), context));
        if (unfit.isPresent()) {
            throw trial.endSeries(refusal(request, unfit.get()));
        }
        Optional<String> difference = provider.policy()
                .difference(request.role(), request.route(), request.room(), request.body())
                .or(() -> provider.policy().difference(next(provider), request.role(), request.bytes()));
        if (difference.isPresent()) {
            throw trial.fail(refusal(request, difference.get()));
        }
    }

    private synchronized int next(ModelProvider provider) {
        return asked.merge(provider.name(), 1, Integer::sum) - 1;
    }

    private static Failure refusal(PreparedRequest request, String why) {
        return new Failure(
                Cause.INFRASTRUCTURE,
                request.role(),
                "provider " + request.provider().name() + ": the request was refused unsent: " + why,
                null);
    }

    /** Fails the last goal, so that it is not graded, if a procedure is unfinished or a pin no longer holds. */
    synchronized void lastGoalDone() {
        if (trial.failure().isPresent()) {
            return;
        }
        for (ModelProvider provider : providers) {
            int made = asked.getOrDefault(provider.name(), 0);
            if (made < provider.policy().steps()) {
                throw trial.fail(Failure.of(
                        Cause.INFRASTRUCTURE,
                        "provider %s: the trial made %d of the %s in its procedure"
                                .formatted(
                                        provider.name(),
                                        made,
                                        Text.count(provider.policy().steps(), "request"))));
            }
        }
        checkOnce();
    }

    /** A trial that failed is checked as well, since its failure may be the fault of a change. */
    synchronized void close() {
        try {
            checkOnce();
        } catch (FailureException latched) {
            // The failure is already recorded in the trial, and the caller has more to release.
        }
    }

    private void checkOnce() {
        if (!checked) {
            checked = true;
            providers.forEach(provider -> provider.lifecycle().after(trial));
        }
    }
}
