package dev.study.cli.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An https provider on loopback, whose certificate is for 127.0.0.1 alone and comes from an authority made here. */
@Slow
class TlsTest {
    private static final String PASSWORD = "for-a-test";

    @TempDir
    static Path keys;

    @TempDir
    Path folder;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    TlsTest() throws IOException, GeneralSecurityException {
        KeyStore store = load();
        store.deleteEntry("authority");
        var managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(store, PASSWORD.toCharArray());
        var context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", http -> {
            try (http) {
                heard.add(http.getRequestHeaders().getFirst("authorization"));
                String body = new String(http.getRequestBody().readAllBytes(), UTF_8);
                ModelServer.Answer answer = ModelServer.quiz(new ModelServer.Request("/", Map.of(), body));
                http.sendResponseHeaders(200, 0);
                http.getResponseBody().write(answer.body().getBytes(UTF_8));
            }
        });
        server.start();
    }

    @BeforeAll
    static void makeCertificates() throws Exception {
        generate("-alias authority -dname CN=authority -ext bc:c");
        generate("-alias server -dname CN=server -ext san=ip:127.0.0.1 -signer authority");
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("authority", load().getCertificate("authority"));
        try (OutputStream out = Files.newOutputStream(keys.resolve("trusted.p12"))) {
            trusted.store(out, PASSWORD.toCharArray());
        }
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aServerWhoseAuthorityIsInTheTrustStoreAnswers() throws Exception {
        String said = runTrusting(project("127.0.0.1"));

        assertThat(heard).as(said).containsExactly("Bearer sk-over-tls", "Bearer sk-over-tls");
        assertThat(new Project(folder)
                        .study("report", "out", "--format", "json")
                        .counts("a"))
                .containsExactly(2, 0, 0);
    }

    @Test
    void aCertificateForAnotherNameIsRefusedUnsent() throws Exception {
        assertThat(runTrusting(project("localhost"))).contains("certificate is not for localhost");
        assertThat(heard).isEmpty();
    }

    @Test
    void anUnknownAuthorityIsRefusedUnsentWithTheWayToTrustIt() {
        Project.Ran ran = project("127.0.0.1").run();

        assertThat(ran.out() + ran.err()).contains("certificate is not trusted", "javax.net.ssl.trustStore");
        assertThat(heard).isEmpty();
    }

    private Project project(String host) {
        var project = new Project(folder);
        project.environment.put("LAB_KEY", "sk-over-tls");
        project.quiz(2, """
                providers: {lab: {wire: openai, url: "https://%s:%d/v1", keyEnv: LAB_KEY, resends: 0}}
                arms: {a: {model: lab/a}}""".formatted(host, server.getAddress().getPort()));
        return project;
    }

    /** A process of its own, since Java reads its trust store once. */
    private static String runTrusting(Project project) throws IOException, InterruptedException {
        ProcessBuilder builder = project.process("run", "study.yaml", "--out", "out", "--format", "json");
        builder.command().add(1, "-Djavax.net.ssl.trustStore=" + keys.resolve("trusted.p12"));
        builder.command().add(1, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
        Process process = builder.redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return said;
    }

    private static void generate(String arguments) throws IOException, InterruptedException {
        String common = "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -keystore all.p12 -storepass " + PASSWORD;
        List<String> argv = new ArrayList<>(List.of((common + " " + arguments).split(" ")));
        argv.add(0, Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        Process process = new ProcessBuilder(argv)
                .directory(keys.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(said).isZero();
    }

    private static KeyStore load() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(keys.resolve("all.p12").toFile(), PASSWORD.toCharArray());
    }
}
