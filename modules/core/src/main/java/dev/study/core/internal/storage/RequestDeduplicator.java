package dev.study.core.internal.storage;

import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.StoredExchange.Copy;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Finds what a request repeats of the earlier ones of its trial. Requests are cut into pieces at places that their
 * content decides, so a repeat is found wherever it has moved to. Only the pieces' digests are kept.
 */
final class RequestDeduplicator {
    private static final int SHORTEST_PIECE = 128;
    private static final int LONGEST_PIECE = 4096;

    /** A piece ends where so many leading bits of a rolling hash are zero: on average after 256 further bytes. */
    private static final int BOUNDARY_BITS = 8;

    private static final long[] BYTE_HASHES = new Random(0).longs(256).toArray();

    /** The bytes that no earlier request has, and where the others come from. */
    record Difference(byte[] added, List<Copy> copies) {}

    private record Place(int ticket, int from) {}

    private final MessageDigest digest = Sha256.start();

    /** The newest request that has each piece, in which its neighbours are most likely the same too. */
    private final Map<ByteBuffer, Place> seen = new HashMap<>();

    /** The last request's pieces. With them a copy runs on through text that repeats itself. */
    private Map<Place, ByteBuffer> previous = Map.of();

    Difference add(int ticket, byte[] request) {
        var added = new ByteArrayOutputStream();
        List<Copy> copies = new ArrayList<>();
        Map<Place, ByteBuffer> pieces = new HashMap<>();
        Map<ByteBuffer, Place> firstPlaces = new HashMap<>();
        Place next = null;
        for (int from = 0; from < request.length; ) {
            int length = pieceLength(request, from);
            digest.update(request, from, length);
            ByteBuffer piece = ByteBuffer.wrap(digest.digest());
            Place source = next != null && piece.equals(previous.get(next)) ? next : seen.get(piece);
            if (source == null) {
                added.write(request, from, length);
            } else if (source.equals(next)) {
                Copy begun = copies.remove(copies.size() - 1);
                copies.add(new Copy(begun.at(), begun.ticket(), begun.from(), begun.length() + length));
            } else {
                copies.add(new Copy(added.size(), source.ticket(), source.from(), length));
            }
            next = source == null ? null : new Place(source.ticket(), source.from() + length);
            var here = new Place(ticket, from);
            pieces.put(here, piece);
            firstPlaces.putIfAbsent(piece, here);
            from += length;
        }
        seen.putAll(firstPlaces);
        previous = pieces;
        return new Difference(added.toByteArray(), copies);
    }

    /** A piece never ends inside a character, so what is added to a text is text. */
    private static int pieceLength(byte[] bytes, int from) {
        long hash = 0;
        for (int at = from; at < bytes.length; at++) {
            int length = at - from;
            boolean boundary =
                    length >= LONGEST_PIECE || (length >= SHORTEST_PIECE && hash >>> (Long.SIZE - BOUNDARY_BITS) == 0);
            if (boundary && (bytes[at] & 0xC0) != 0x80) {
                return length;
            }
            hash = (hash << 1) + BYTE_HASHES[bytes[at] & 0xFF];
        }
        return bytes.length - from;
    }
}
