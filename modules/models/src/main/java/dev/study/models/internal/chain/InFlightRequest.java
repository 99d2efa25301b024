package dev.study.models.internal.chain;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.models.transport.Transport;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One HTTP request in flight. Once sent it runs to its end, unless its trial is aborted or its time runs out. */
final class InFlightRequest implements AutoCloseable {
    /** Completes with the reason to give up, or with none when the send has ended. */
    private final CompletableFuture<Optional<Failure>> givenUp = new CompletableFuture<>();

    private final ModelCallContext.Subscription subscription;

    InFlightRequest(ModelCallContext trial) {
        CompletableFuture<Optional<Failure>> signal = givenUp;
        subscription = trial.onAbort(() -> signal.complete(trial.failure()));
    }

    void giveUpAfter(long millis, Failure reason) {
        givenUp.completeOnTimeout(Optional.of(reason), millis, TimeUnit.MILLISECONDS);
    }

    Transport.Response through(Transport transport, Transport.Request request) throws IOException {
        return transport.send(
                request, cancel -> givenUp.thenAccept(reason -> reason.ifPresent(failure -> cancel.run())));
    }

    /** The failure that an error in sending or reading stands for. */
    Failure failure(Exception error, URI url, Role role) {
        String what =
                error instanceof Transport.NotConnectedException ? "cannot connect to " : "lost the connection to ";
        return givenUp.getNow(Optional.empty())
                .orElseGet(() -> new Failure(
                        Cause.INFRASTRUCTURE, role, what + ServerUrls.shown(url) + ": " + Text.reason(error), null));
    }

    @Override
    public void close() {
        subscription.close();
        givenUp.complete(Optional.empty());
    }
}
