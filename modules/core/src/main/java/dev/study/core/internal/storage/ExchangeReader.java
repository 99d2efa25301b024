package dev.study.core.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.study.core.Exchange;
import dev.study.core.StudyException;
import dev.study.core.internal.io.CompressedBuffer;
import dev.study.core.internal.storage.StoredExchange.Bytes;
import dev.study.core.internal.storage.StoredExchange.Copy;
import java.io.ByteArrayInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Turns the rows of one start of a trial back into exchanges. A body is put together each time that it is read, so a
 * conversation takes no more memory than it does on the disk.
 */
public final class ExchangeReader {
    /** A request, as spans by the place at which each begins. */
    private static final class Request {
        final Exchange.Body own;
        final NavigableMap<Integer, Span> spans = new TreeMap<>();
        int size;

        Request(Exchange.Body own) {
            this.own = own;
        }

        void append(Request source, int from, int length) {
            if (length > 0) {
                spans.put(size, new Span(source, from, length));
                size = Math.addExact(size, length);
            }
        }
    }

    /** Bytes of an earlier request, or the own bytes of the one that has this span. */
    private record Span(Request source, int from, int length) {}

    /** A span that is still to be copied to the place {@code to}. */
    private record Pending(Span span, int to) {}

    private final Map<Integer, Request> requests = new HashMap<>();

    private ExchangeReader() {}

    /** Takes the rows in the order they were written, and gives the exchanges in the order they were asked. */
    public static List<Exchange> read(List<StoredExchange> rows) {
        var reader = new ExchangeReader();
        List<Exchange> exchanges = new ArrayList<>();
        for (StoredExchange row : rows) {
            try {
                exchanges.add(reader.exchange(row));
            } catch (IllegalArgumentException | ArithmeticException e) {
                throw StudyException.custody("the stored exchange " + row.ticket() + " is refused: " + e.getMessage());
            }
        }
        exchanges.sort(Comparator.comparingInt(Exchange::ticket));
        return List.copyOf(exchanges);
    }

    private Exchange exchange(StoredExchange row) {
        Request request = request(row.request());
        requests.put(row.ticket(), request);
        return new Exchange(
                row.ticket(),
                row.goal(),
                row.role(),
                row.provider(),
                row.route(),
                row.request().copies() == null
                        ? request.own
                        : Exchange.Body.from(request.size, () -> new ByteArrayInputStream(assemble(request))),
                row.status(),
                row.headers(),
                own(row.reply()),
                row.chunks(),
                row.failure());
    }

    private Request request(Bytes stored) {
        var request = new Request(own(stored));
        int ownSize = Math.toIntExact(request.own.size());
        int done = 0;
        for (Copy copy : stored.copies() == null ? List.<Copy>of() : stored.copies()) {
            Request source = requests.get(copy.ticket());
            if (source == null
                    || copy.at() < done
                    || copy.at() > ownSize
                    || copy.from() < 0
                    || copy.length() > source.size - copy.from()) {
                throw new IllegalArgumentException("it copies bytes that no earlier request has");
            }
            request.append(request, done, copy.at() - done);
            request.append(source, copy.from(), copy.length());
            done = copy.at();
        }
        request.append(request, done, ownSize - done);
        return request;
    }

    private static Exchange.Body own(Bytes stored) {
        byte[] gzip = stored.gzip();
        if (gzip == null) {
            return new Exchange.Body(stored.text(), stored.base64());
        }
        return Exchange.Body.from(requireNonNull(stored.size()), () -> CompressedBuffer.open(gzip));
    }

    /** Without recursion, since copies nest as deep as the conversation is long. */
    private static byte[] assemble(Request request) {
        byte[] whole = new byte[request.size];
        Map<Request, byte[]> unpacked = new HashMap<>();
        Deque<Pending> work = new ArrayDeque<>();
        work.push(new Pending(new Span(request, 0, request.size), 0));
        while (!work.isEmpty()) {
            Pending wanted = work.pop();
            Request holder = wanted.span().source();
            int from = wanted.span().from();
            int end = from + wanted.span().length();
            for (int at = from; at < end; ) {
                Map.Entry<Integer, Span> entry = requireNonNull(holder.spans.floorEntry(at));
                Span span = entry.getValue();
                int skipped = at - entry.getKey();
                int length = Math.min(span.length() - skipped, end - at);
                int to = wanted.to() + at - from;
                if (span.source().equals(holder)) {
                    byte[] own = unpacked.computeIfAbsent(holder, each -> each.own.bytes());
                    System.arraycopy(own, span.from() + skipped, whole, to, length);
                } else {
                    work.push(new Pending(new Span(span.source(), span.from() + skipped, length), to));
                }
                at += length;
            }
        }
        return whole;
    }
}
