package dev.study.cli.agents;

import dev.study.cli.Project;
import dev.study.testkit.ModelServer;

/** Small programs that call the model {@code m} through the gateway. */
public final class Agents {
    private static final String PRELUDE = """
            import json, os, sys, urllib.request
            from concurrent.futures import ThreadPoolExecutor

            def ask(text: str) -> str:
                body = {"model": "m", "messages": [{"role": "user", "content": text}]}
                url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
                request = urllib.request.Request(url, json.dumps(body).encode(), {"content-type": "application/json"})
                return str(json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"])

            question = sys.stdin.read()
            """;

    private Agents() {}

    /** Writes agent.py, whose {@code code} may use {@code question} and {@code ask}. Returns the study's lines for it. */
    public static String python(Project project, ModelServer server, String code) {
        project.write("agent.py", PRELUDE + code + "\n");
        return server.provider("openai", "") + "arms: {a: {command: [python3, -S, agent.py], provider: lab}}\n";
    }
}
