package dev.study.models.internal;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderHealth;
import dev.study.models.internal.provider.ProviderLifecycle;
import dev.study.models.internal.provider.ProviderPolicy;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import java.net.URI;
import java.util.Map;

/** Providers on a test's own server. */
public final class TestProviders {
    public static final String KEY = "lab-3f9c1d7e5b2a4c68";
    public static final ContextWindow ROOM = new ContextWindow(null, 100, 0, null, null, false);

    private TestProviders() {}

    /** The provider {@code lab}, which sends {@link #KEY}. */
    public static ModelProvider at(String url, WireProtocol wire, int resends) {
        return new ModelProvider(
                "lab",
                wire,
                URI.create(url + (wire == Wires.OPENAI ? "/v1" : "")),
                wire.headers(KEY),
                resends,
                null,
                null,
                false,
                false,
                null,
                Map.of(),
                Json.object(),
                Transport.standard(),
                new ProviderHealth(true, 900_000),
                ProviderPolicy.NONE,
                ProviderLifecycle.NONE);
    }

    public static SecretRedactor secrets() {
        var secrets = new SecretRedactor();
        secrets.add(KEY);
        return secrets;
    }
}
