package dev.study.models.ollama;

import java.util.Map;

/**
 * What a daemon was found to be when it started.
 *
 * @param digest its executable's SHA-256
 * @param verifiedAt an ISO 8601 instant
 */
public record Receipt(
        String url, long pid, String digest, String version, Map<String, Verified.Model> models, String verifiedAt) {}
