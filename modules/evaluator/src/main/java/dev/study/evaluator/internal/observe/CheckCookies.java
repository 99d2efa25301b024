package dev.study.evaluator.internal.observe;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Cookie;
import okhttp3.CookieJar;
import okhttp3.HttpUrl;

/** The cookies that the services have set in one check. As in a browser, they are shared between a host's ports. */
final class CheckCookies implements CookieJar {
    private final Map<List<String>, Cookie> kept = new LinkedHashMap<>();

    @Override
    public void saveFromResponse(HttpUrl url, List<Cookie> cookies) {
        cookies.forEach(cookie -> kept.put(List.of(cookie.name(), cookie.path()), cookie));
    }

    @Override
    public List<Cookie> loadForRequest(HttpUrl url) {
        // Browsers send a Secure cookie to the loopback too.
        HttpUrl secure = url.newBuilder().scheme("https").build();
        return kept.values().stream()
                .filter(cookie -> cookie.expiresAt() > System.currentTimeMillis() && cookie.matches(secure))
                .toList();
    }

    void clear() {
        kept.clear();
    }
}
