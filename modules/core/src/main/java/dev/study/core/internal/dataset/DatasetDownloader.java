package dev.study.core.internal.dataset;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.FixableIOException;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fetches a dataset's file. {@code HF_TOKEN} goes to the hub alone, and not to a host that it redirects to. */
final class DatasetDownloader {
    private static final Pattern HUB_FILE =
            Pattern.compile("(?i:hf)://datasets/([^/@]+/[^/@]+)(?:@(refs/convert/[^/]+|refs/pr/\\d+|[^/]+))?/([^*]+)");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");
    private static final int MOST_REDIRECTS = 10;
    private static final long MOST_BYTES = 8L << 30;
    private static final int SILENCE_MILLIS = 60_000;
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final String hub;
    private final String token;
    private final Consumer<String> progress;

    DatasetDownloader(Map<String, String> environment, Consumer<String> progress) {
        String endpoint = environment.getOrDefault("HF_ENDPOINT", "").strip();
        this.hub = endpoint.isEmpty() ? "https://huggingface.co" : endpoint.replaceFirst("/+$", "");
        this.token = environment.getOrDefault("HF_TOKEN", "").strip();
        this.progress = progress;
    }

    /** The web address that a dataset's {@code file} stands for. */
    URI address(String typed) throws FixableIOException {
        Matcher file = HUB_FILE.matcher(typed);
        String address = file.matches()
                ? hub + "/datasets/" + file.group(1) + "/resolve/"
                        + requireNonNullElse(file.group(2), "main").replace("/", "%2F") + "/" + file.group(3)
                : typed;
        try {
            return allowed(URI.create(URI.create(address.replace(" ", "%20")).toASCIIString()));
        } catch (IllegalArgumentException malformed) {
            throw notAllowed();
        }
    }

    /** Plain HTTP could be changed on the way, so it is for this machine and for a mirror that the user chose. */
    private URI allowed(URI address) throws FixableIOException {
        String scheme = requireNonNullElse(address.getScheme(), "").toLowerCase(Locale.ROOT);
        String host = address.getHost();
        if (host == null
                || address.getUserInfo() != null
                || !(scheme.equals("https")
                        || (scheme.equals("http") && (LOOPBACK.matcher(host).matches() || atHub(address))))) {
            throw notAllowed();
        }
        return address;
    }

    private static FixableIOException notAllowed() {
        return new FixableIOException(
                "it does not lead to one file at an https address with no password",
                "write https://HOST/PATH or hf://datasets/OWNER/NAME@REVISION/PATH, and {a,b} in place of *");
    }

    private boolean atHub(URI address) {
        return address.toString().startsWith(hub + "/");
    }

    void download(URI address, Path to) throws IOException {
        String shown = address.getHost() + address.getRawPath();
        progress.accept("Fetching " + shown);
        URI next = address;
        for (int hop = 0; hop <= MOST_REDIRECTS; hop++) {
            var connection = (HttpURLConnection) next.toURL().openConnection();
            try {
                int status = send(connection, atHub(next));
                String location = connection.getHeaderField("Location");
                if (status / 100 != 3 || location == null) {
                    requireFile(connection, atHub(address));
                    copy(connection, to);
                    progress.accept("Fetched " + size(Files.size(to)));
                    return;
                }
                next = allowed(next.resolve(location));
            } catch (IllegalArgumentException malformed) {
                // Its message would hold the header or the signed address.
                throw new FixableIOException("HF_TOKEN or a redirect is malformed", "check the token and the address");
            } finally {
                connection.disconnect();
            }
        }
        throw new IOException("it redirects more than " + Text.count(MOST_REDIRECTS, "time"));
    }

    private int send(HttpURLConnection connection, boolean atHub) throws IOException {
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(SILENCE_MILLIS / 4);
        connection.setReadTimeout(SILENCE_MILLIS);
        connection.setRequestProperty("Accept", "*/*");
        if (atHub && !token.isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        return connection.getResponseCode();
    }

    private static void requireFile(HttpURLConnection connection, boolean atHub) throws IOException {
        int status = connection.getResponseCode();
        if (status != HttpURLConnection.HTTP_OK) {
            throw new FixableIOException(
                    "the server answered " + status,
                    atHub && (status == 401 || status == 403)
                            ? "check the name; for a private or gated dataset, accept its terms and set HF_TOKEN"
                            : "check the address, or try again later");
        }
        if (requireNonNullElse(connection.getContentType(), "").startsWith("text/html")) {
            throw new FixableIOException("it is a web page", "use the address of the raw file");
        }
    }

    private void copy(HttpURLConnection connection, Path to) throws IOException {
        long whole = connection.getContentLengthLong();
        long got = 0;
        long told = System.nanoTime();
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = connection.getInputStream();
                OutputStream out = Files.newOutputStream(to)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                got += count;
                if (Math.max(got, whole) > MOST_BYTES) {
                    throw new FixableIOException(
                            "it is larger than the limit of 8 GiB", "fetch it yourself, and name the file");
                }
                out.write(buffer, 0, count);
                if (System.nanoTime() - told > PROGRESS_NANOS) {
                    told = System.nanoTime();
                    progress.accept("  " + size(got) + (whole < 0 ? "" : " of " + size(whole)));
                }
            }
        }
        if (got < whole) {
            throw new IOException("it was cut short, at " + got + " of " + Text.count(whole, "byte"));
        }
    }

    private static String size(long bytes) {
        return bytes < 100_000 ? Text.count(bytes, "byte") : String.format(Locale.ROOT, "%.1f MB", bytes / 1e6);
    }
}
