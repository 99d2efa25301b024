package dev.study.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.study.core.internal.io.Json;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Servers on either transport, with and without the greeting that the revision of 2026-07-28 dropped. */
@Slow
class McpRevisionsTest extends AgentCase {
    private static final String TOOLS = """
            {"resultType": "complete", "ttlMs": 0, "cacheScope": "private", "tools": [
              {"name": "orders.find", "inputSchema": {"type": "object"}},
              {"name": "orders_find", "inputSchema": {"type": "object"}},
              {"name": "orders.cancel", "inputSchema": {"type": "object"}}]}""";
    private static final String FOUND = """
            {"resultType": "complete", "content": [{"type": "text", "text": "Found one."}], "structuredContent": {"id": 7}}""";
    private static final String GREETING = """
            {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}""";

    private void runWith(String server) {
        run(
                1,
                "arms: {a: {tools: [{" + server + "}], deny: [orders.cancel],"
                        + " script: [{toolCalls: [{name: orders.find}, {name: orders_cancel}]}, A0]}}",
                0);

        assertThat(results()).containsExactly("Found one.\n{\"id\":7}");
        assertThat(rows("denial").get(0).path("name").stringValue()).isEqualTo("orders.cancel");
        assertThat(requests().get(0).path("tools").findValuesAsString("name"))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("\\w+"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void overHttp(boolean greets) throws IOException {
        project.environment.put("DESK_TOKEN", "made-up-0123456789");
        HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/mcp", exchange -> {
            try (exchange) {
                byte[] body = exchange.getRequestBody().readAllBytes();
                JsonNode request = body.length == 0 ? Json.object() : Json.parse(body);
                if (!request.has("id")) {
                    exchange.sendResponseHeaders(body.length == 0 ? 405 : 202, -1);
                    return;
                }
                String method = request.path("method").stringValue();
                boolean refused = (method.equals("initialize") && !greets)
                        || !"made-up-0123456789"
                                .equals(exchange.getRequestHeaders().getFirst("x-token"));
                ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", request.path("id"));
                if (refused) {
                    reply.putObject("error").put("code", -32601).put("message", "no such method");
                } else {
                    reply.set(
                            "result",
                            Json.parse(
                                    method.equals("initialize")
                                            ? GREETING
                                            : method.equals("tools/list") ? TOOLS : FOUND));
                }
                exchange.getResponseHeaders().set("content-type", "application/json");
                exchange.sendResponseHeaders(refused ? 400 : 200, 0);
                exchange.getResponseBody().write(Json.bytes(reply));
            }
        });
        http.start();
        try {
            runWith("mcp: 'http://127.0.0.1:%d/mcp', headers: {X-Token: {env: DESK_TOKEN}}"
                    .formatted(http.getAddress().getPort()));
        } finally {
            http.stop(0);
        }
    }

    @Test
    void overStdioWithoutAGreeting() throws IOException {
        Files.writeString(project.folder.resolve("server.py"), """
                import json, sys
                results = {"tools/list": %s, "tools/call": %s}
                for line in sys.stdin:
                    request = json.loads(line)
                    result = results.get(request["method"])
                    reply = {"result": result} if result else {"error": {"code": -32601, "message": "no such method"}}
                    print(json.dumps({"jsonrpc": "2.0", "id": request.get("id"), **reply}), flush=True)
                """.formatted(TOOLS, FOUND));

        runWith("mcp: [python3, server.py]");
    }
}
