package dev.study.drivers.internal.tool;

import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** An MCP server that is already running, reached by streamable HTTP. */
final class McpHttpLink implements McpLink {
    private final URI url;
    private final Map<String, String> headers;
    private final int longestMessage;

    McpHttpLink(URI url, Map<String, String> headers, long longestMessage) {
        this.url = url;
        this.headers = headers;
        this.longestMessage = Math.toIntExact(longestMessage);
    }

    @Override
    public io.modelcontextprotocol.spec.McpClientTransport withGreeting() {
        return HttpClientStreamableHttpTransport.builder(url.getScheme() + "://" + url.getRawAuthority())
                .endpoint(url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()))
                .jsonMapper(MAPPER)
                .maxResponseSize(longestMessage)
                .addHttpRequestCustomizer(
                        (request, method, address, body, context) -> headers.forEach(request::setHeader))
                .build();
    }

    @Override
    public McpClientTransport withoutGreeting() {
        return HttpClientMcpTransport.builder(url)
                .jsonMapper(MAPPER)
                .maxResponseSize(longestMessage)
                .requestCustomizer(
                        McpHttpRequestCustomizer.fromSync((request, sent, context) -> headers.forEach(sent::set)))
                .build();
    }

    /** Each request fails by itself. */
    @Override
    public CompletableFuture<Long> ended() {
        return new CompletableFuture<>();
    }

    @Override
    public String ending() {
        return "closed the connection";
    }

    @Override
    public void end() {
        // The server is not Study's to stop.
    }
}
