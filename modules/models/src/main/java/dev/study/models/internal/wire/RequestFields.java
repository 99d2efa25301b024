package dev.study.models.internal.wire;

import java.util.List;

/** The names in a request that a study's {@code options} and the gateway's requests are checked against. */
public final class RequestFields {
    /** Ollama ignores an option that it does not know, so a slip would pass unseen. */
    public static final List<String> OLLAMA_OPTIONS = List.of(
            "temperature",
            "seed",
            "top_k",
            "top_p",
            "min_p",
            "typical_p",
            "stop",
            "num_predict",
            "draft_num_predict",
            "num_ctx",
            "num_keep",
            "repeat_last_n",
            "repeat_penalty",
            "presence_penalty",
            "frequency_penalty",
            "num_batch",
            "num_gpu",
            "main_gpu",
            "num_thread",
            "use_mmap");

    /** The fields that hold a cap, on any route. */
    public static final List<String> CAPS =
            List.of("num_predict", "max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens");

    /** The fields that Study writes itself, in lower case. */
    public static final List<String> RESERVED = List.of(
            "model",
            "messages",
            "input",
            "contents",
            "system",
            "instructions",
            "systeminstruction",
            "system_instruction",
            "stream",
            "tools",
            "n",
            "candidatecount",
            "candidate_count");

    /** Keys that decide what a request costs. Ollama reads them in any letter case, and lets the later one win. */
    public static final List<String> GUARDED = List.of(
            "model",
            "stream",
            "stream_options",
            "options",
            "truncate",
            "shift",
            "think",
            "n",
            "best_of",
            "max_tokens",
            "max_completion_tokens",
            "max_output_tokens",
            "messages",
            "input",
            "prompt",
            "images",
            "tools");

    private RequestFields() {}
}
