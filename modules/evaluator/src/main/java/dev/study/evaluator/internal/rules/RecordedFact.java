package dev.study.evaluator.internal.rules;

import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Something that Study observed itself. Its content is stored apart, under its digest.
 *
 * @param contentPath relative to the record's folder
 * @param conditions those that were really applied
 * @param voided the delivery's own files that the action changed. With any, it is no fact about the delivery
 */
public record RecordedFact(
        String ref,
        String channel,
        Purpose purpose,
        JsonNode request,
        String contentPath,
        String contentDigest,
        JsonNode conditions,
        List<String> voided) {

    /** Whether it only reads files, and so shows nothing of what the delivery does when it runs. */
    public boolean onlyReads() {
        return channel.equals("file") || channel.equals("files");
    }

    /** Whether it is a service's first start, which Study records whatever anybody asks for. */
    public boolean launches() {
        return request.path("action").asString("").equals("launch");
    }

    /** Why it is void, if it is. */
    public Optional<String> whyVoid() {
        return voided.stream()
                .findFirst()
                .map(first -> ref + " is void, since the delivery changed its own " + Text.quote(first)
                        + (voided.size() > 1 ? " and " + Text.count(voided.size() - 1, "other file") : "")
                        + "; list a data file or a build's folder under execution.derivedDirectories to allow that");
    }

    public enum Purpose {
        /** The only kind that supports a claim. */
        DELIVERY,
        SOURCE,
        SETUP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
