package dev.study.models.internal.provider;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What this run has learned of a provider's models: how much traffic each takes, and how far its token counts exceed
 * Study's bound. All trials share it.
 */
public final class ProviderHealth {
    static final long USUAL_PATIENCE_MILLIS = 15 * 60_000;

    private final Map<String, Long> excess = new ConcurrentHashMap<>();
    private final Map<String, ModelTraffic> traffic = new ConcurrentHashMap<>();
    private final boolean patient;
    private final long patienceMillis;

    /** For a provider whose every resend counts. */
    public ProviderHealth() {
        this(false, USUAL_PATIENCE_MILLIS);
    }

    public ProviderHealth(boolean patient, long patienceMillis) {
        this.patient = patient;
        this.patienceMillis = patienceMillis;
    }

    /** Whether its refusals are waited out, as they are unless the study sets {@code resends}. */
    public boolean patient() {
        return patient;
    }

    public ModelTraffic traffic(String model) {
        return traffic.computeIfAbsent(model, name -> new ModelTraffic(patienceMillis));
    }

    /** The most tokens by which a model's count has passed our own bound. */
    public long excess(String model) {
        return excess.getOrDefault(model, 0L);
    }

    public void noteExcess(String model, long tokens) {
        excess.merge(model, tokens, Math::max);
    }
}
