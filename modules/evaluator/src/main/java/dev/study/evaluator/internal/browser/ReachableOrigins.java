package dev.study.evaluator.internal.browser;

import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Set;
import okhttp3.HttpUrl;

/** The ports of the loopback that a browser can reach. The first is that of its pages. */
record ReachableOrigins(List<Integer> ports) {
    String entry() {
        return "http://127.0.0.1:" + ports.get(0);
    }

    /** Whether the sandbox keeps a page from this address. One such as {@code data:} needs no network. */
    boolean blocks(String address) {
        HttpUrl url = HttpUrl.parse(address.replaceFirst("^ws", "http"));
        return url != null && !(Set.of("127.0.0.1", "localhost").contains(url.host()) && ports.contains(url.port()));
    }

    /** As a fact gives it: without the entry's origin, whose port differs from run to run. */
    String shown(String address) {
        return Text.shorten(address.startsWith(entry() + "/") ? address.substring(entry().length()) : address, 500);
    }
}
