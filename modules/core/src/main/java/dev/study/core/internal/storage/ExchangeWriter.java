package dev.study.core.internal.storage;

import dev.study.core.Exchange;
import dev.study.core.TrialId;
import dev.study.core.internal.io.CompressedBuffer;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.storage.StoredExchange.Bytes;
import dev.study.core.internal.storage.StoredExchange.Copy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the exchanges of one start of a trial: each request by what it adds to the earlier ones, and long bodies
 * compressed. Keys are masked first, since the journal could not find them afterwards. One thread at a time may call it.
 */
public final class ExchangeWriter {
    /** Shorter requests are stored whole, and shorter bodies as text, so that most rows can be read and searched. */
    private static final int DEDUPLICATED_BYTES = 2 << 10;

    private static final int COMPRESSED_BYTES = 8 << 10;

    private final Journal journal;
    private final SecretRedactor secrets;
    private final TrialId trial;
    private final int start;
    private @Nullable RequestDeduplicator requests;

    public ExchangeWriter(Journal journal, TrialId trial, int start) {
        this.journal = journal;
        this.secrets = journal.secrets();
        this.trial = trial;
        this.start = start;
    }

    public void append(Exchange exchange) {
        var stored = new StoredExchange(
                exchange.ticket(),
                exchange.goal(),
                exchange.role(),
                exchange.provider(),
                exchange.route(),
                request(exchange.ticket(), exchange.request()),
                exchange.status(),
                exchange.headers(),
                whole(exchange.reply()),
                exchange.chunks(),
                exchange.failure());
        journal.append(trial, start, JournalRowType.EXCHANGE, exchange.ticket(), stored);
    }

    private Bytes request(int ticket, Exchange.Body body) {
        if (body.size() < DEDUPLICATED_BYTES) {
            return whole(body);
        }
        if (requests == null) {
            requests = new RequestDeduplicator();
        }
        RequestDeduplicator.Difference difference = requests.add(ticket, secrets.redact(body.bytes()));
        return encode(Exchange.Body.of(difference.added()), difference.copies().isEmpty() ? null : difference.copies());
    }

    /** Nothing copies from such a body, so the journal may mask its text as it does any other. */
    private Bytes whole(Exchange.Body body) {
        String text = body.size() < COMPRESSED_BYTES ? body.text() : null;
        return text != null ? Bytes.ofText(text, null) : encode(masked(body), null);
    }

    private Exchange.Body masked(Exchange.Body body) {
        if (secrets.isEmpty()) {
            return body;
        }
        try (InputStream content = body.open()) {
            return secrets.foundIn(content) ? Exchange.Body.of(secrets.redact(body.bytes())) : body;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Bytes encode(Exchange.Body body, @Nullable List<Copy> copies) {
        String text = body.size() < COMPRESSED_BYTES ? body.text() : null;
        // Pieces that were apart may join to spell a key, and masking that would move the copies.
        if (text != null && !secrets.foundIn(text)) {
            return Bytes.ofText(text, copies);
        }
        var buffer = new CompressedBuffer();
        try (InputStream content = body.open()) {
            buffer.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Bytes(null, null, buffer.finish(), body.size(), copies);
    }
}
