package dev.study.process.internal;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The switches by which a user has told programs to upload no telemetry or traces. Every program gets them. */
public final class TelemetryOptOuts {
    /** Setting one of these turns something off. */
    private static final Set<String> DISABLING = Set.of(
            "DO_NOT_TRACK",
            "DISABLE_TELEMETRY",
            "DISABLE_ERROR_REPORTING",
            "OTEL_SDK_DISABLED",
            "OPENAI_AGENTS_DISABLE_TRACING",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "CREWAI_DISABLE_TELEMETRY",
            "DEEPEVAL_TELEMETRY_OPT_OUT",
            "RAGAS_DO_NOT_TRACK",
            "PROMPTFOO_DISABLE_TELEMETRY",
            "HF_HUB_DISABLE_TELEMETRY",
            "VLLM_NO_USAGE_STATS",
            "NEXT_TELEMETRY_DISABLED",
            "DOTNET_CLI_TELEMETRY_OPTOUT");

    /** These can turn something on as well, so they are handed on only when they say no. */
    private static final Set<String> ENABLING = Set.of(
            "ANONYMIZED_TELEMETRY",
            "LANGSMITH_TRACING",
            "LANGCHAIN_TRACING_V2",
            "CREWAI_TRACING_ENABLED",
            "HAYSTACK_TELEMETRY_ENABLED",
            "GRADIO_ANALYTICS_ENABLED",
            "MEM0_TELEMETRY",
            "AGNO_TELEMETRY");

    private static final Set<String> NO = Set.of("0", "false", "no", "off");

    private TelemetryOptOuts() {}

    public static Map<String, String> in(Map<String, String> environment) {
        Map<String, String> found = new HashMap<>();
        environment.forEach((name, value) -> {
            if (DISABLING.contains(name) || (ENABLING.contains(name) && NO.contains(value.toLowerCase(Locale.ROOT)))) {
                found.put(name, value);
            }
        });
        return found;
    }
}
