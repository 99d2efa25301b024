package dev.study.drivers.internal.tool;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.json.JsonMapper;

/** The way to one MCP server. The SDK has one client for the revisions that begin with a greeting, and one for later. */
interface McpLink {
    McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JsonMapper.shared());

    io.modelcontextprotocol.spec.McpClientTransport withGreeting();

    McpClientTransport withoutGreeting();

    /** Completes when nothing more will be read: with 0, or with the bytes seen of a message that was too long. */
    CompletableFuture<Long> ended();

    /** Why it has ended, in words that follow the server's name. */
    String ending();

    void end();
}
