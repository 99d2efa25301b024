package dev.study.evaluator.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.URLConnection;
import java.util.Base64;
import java.util.stream.Stream;
import okhttp3.MediaType;
import org.jspecify.annotations.Nullable;

/** A file to send in a form or a page. One of {@code content}, {@code contentBase64} and {@code path} is given. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Upload(
        String filename,
        String contentType,
        @Nullable String content,
        @Nullable String contentBase64,
        @Nullable String path) {

    /** Gives the bytes of the file at a path. */
    public interface FileSource {
        byte[] bytes(String path) throws IOException, ObservationRefusedException;
    }

    static Upload read(Node node) {
        node.only("filename", "contentType", "content", "contentBase64", "path");
        if (Stream.of("content", "contentBase64", "path").filter(node::has).count() != 1) {
            node.problem(
                    "a file to send has one of content, contentBase64 and path",
                    "write it like {filename: a.txt, content: hello}");
        }
        String path = node.has("path") ? StepPaths.file(node.get("path")) : null;
        String filename = path == null
                ? node.required("filename", "a.txt").text("")
                : node.get("filename").text(path.substring(path.lastIndexOf('/') + 1));
        String type = node.get("contentType")
                .text(requireNonNullElse(URLConnection.guessContentTypeFromName(filename), "application/octet-stream"));
        if (MediaType.parse(type) == null) {
            node.get("contentType").problem(Text.quote(type) + " is not a media type", "write it like image/png");
        }
        String encoded = node.get("contentBase64")
                .text()
                .map(text -> text.replaceAll("\\s", ""))
                .orElse(null);
        try {
            Base64.getDecoder().decode(requireNonNullElse(encoded, ""));
        } catch (IllegalArgumentException e) {
            node.get("contentBase64").problem("this is not Base64", "give plain text as content");
        }
        return new Upload(filename, type, node.get("content").text().orElse(null), encoded, path);
    }

    public byte[] bytes(FileSource files) throws IOException, ObservationRefusedException {
        if (path != null) {
            return files.bytes(path);
        }
        return content == null ? Base64.getDecoder().decode(contentBase64) : content.getBytes(UTF_8);
    }
}
