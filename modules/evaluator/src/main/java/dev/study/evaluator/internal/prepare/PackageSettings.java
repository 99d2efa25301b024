package dev.study.evaluator.internal.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.capture.CredentialFiles;
import dev.study.process.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;

/**
 * Where the user's package managers fetch from: registries, mirrors, proxies and certificates. A delivery's install
 * scripts can read all of it, so only settings that are listed here are taken, and an address loses its user, password
 * and query.
 */
public final class PackageSettings {
    private static final Pattern VARIABLES = Pattern.compile("(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)"
            + "|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS|GIT_SSL_CAINFO|GO(NO)?(PROXY|SUMDB)|GOPRIVATE"
            + "|PIP_((EXTRA_)?INDEX_URL|NO_INDEX|FIND_LINKS|TRUSTED_HOST|CERT|PROXY|(DEFAULT_)?TIMEOUT|RETRIES)"
            + "|UV_((EXTRA_)?INDEX_URL|(DEFAULT_)?INDEX|FIND_LINKS|NATIVE_TLS)"
            + "|(COREPACK_NPM|YARN)_REGISTRY|YARN_NPM_REGISTRY_SERVER");
    private static final Pattern NPM_KEYS =
            Pattern.compile("(@[\\w.-]+:)?registry|(https-|no)?proxy|cafile|strict-ssl|legacy-peer-deps");
    private static final String NPM_PREFIX = "npm_config_";

    /** A line of an ini file, with the indented ones that carry it on. */
    private static final Pattern SETTING =
            Pattern.compile("(?m)^[ \\t]*([\\w@][^\\s=]*)[ \\t]*=(.*(?:\\R[ \\t]+[^\\s=#;]+(?:\\?\\S*)?[ \\t]*$)*)");

    private static final Pattern CREDENTIALS = Pattern.compile("^(\\w+://)?.*@|\\?.*");
    private static final Pattern WORD =
            Pattern.compile("(?:^|(?<=\\s)|(?<=[,|])(?=\\w+://))\\S+?(?=\\s|$|[,|]\\w+://)");
    private static final Path SHOWN = Path.of("/.study/settings");

    private final Map<String, String> user;
    private final Path home;
    private final Map<String, String> variables = new TreeMap<>();
    private final Map<String, String> npm = new TreeMap<>();
    private final List<Map<String, String>> mirrors = new ArrayList<>();
    private final Map<Path, Path> shown = new LinkedHashMap<>();

    /** @param user Study's own environment */
    public PackageSettings(Map<String, String> user) throws IOException {
        this.user = user;
        home = Path.of(user.getOrDefault("HOME", System.getProperty("user.home")));
        Map<String, String> pip = ini(
                Path.of("/etc/pip.conf"),
                home.resolve(".pip/pip.conf"),
                named("XDG_CONFIG_HOME", ".config").resolve("pip/pip.conf"),
                named("PIP_CONFIG_FILE", ".config/pip/pip.conf"));
        pip.forEach((key, value) ->
                variables.put("PIP_" + key.toUpperCase(Locale.ROOT).replace('-', '_'), value));
        variables.putAll(user);
        variables.keySet().removeIf(VARIABLES.asMatchPredicate().negate());
        variables.replaceAll((name, value) -> passed(value));

        npm.putAll(ini(Path.of("/etc/npmrc"), named("NPM_CONFIG_USERCONFIG", ".npmrc")));
        user.forEach((name, value) -> {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.startsWith(NPM_PREFIX)) {
                npm.put(lower.substring(NPM_PREFIX.length()).replace('_', '-'), value);
            }
        });
        npm.keySet().removeIf(NPM_KEYS.asMatchPredicate().negate());
        npm.replaceAll((name, value) -> passed(value));
        readMirrors(home.resolve(".m2/settings.xml"));
    }

    private Path named(String variable, String usual) {
        return home.resolve(user.getOrDefault(variable, usual));
    }

    /** A later file stands over an earlier one. Sections are not told apart. */
    private static Map<String, String> ini(Path... files) throws IOException {
        Map<String, String> settings = new TreeMap<>();
        for (Path file : Stream.of(files).filter(PackageSettings::readable).toList()) {
            SETTING.matcher(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", ""))
                    .results()
                    .forEach(line ->
                            settings.put(line.group(1), line.group(2).strip().replaceAll("^\"(.*)\"$", "$1")));
        }
        return settings;
    }

    private static boolean readable(Path file) {
        return Files.isRegularFile(file) && Files.isReadable(file);
    }

    private void readMirrors(Path file) throws IOException {
        if (!readable(file)) {
            return;
        }
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (var in = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamReader.START_ELEMENT
                        && xml.getLocalName().equals("mirror")) {
                    Map<String, String> mirror = new LinkedHashMap<>();
                    while (xml.nextTag() == XMLStreamReader.START_ELEMENT) {
                        mirror.put(xml.getLocalName(), passed(xml.getElementText()));
                    }
                    mirrors.add(mirror);
                }
            }
        } catch (XMLStreamException e) {
            throw new IOException("cannot read the mirrors in " + file, e);
        }
    }

    /** A value as a program gets it: without credentials, and with each file or folder where that is shown. */
    private String passed(String value) {
        return WORD.matcher(value.strip().replaceAll("\\s+", " "))
                .replaceAll(word -> Matcher.quoteReplacement(
                        word.group().matches("(file://|~)?/.*")
                                ? show(word.group())
                                : CREDENTIALS.matcher(word.group()).replaceAll("$1")));
    }

    private String show(String word) {
        String scheme = word.startsWith("file://") ? "file://" : "";
        Path path = home.resolve(word.substring(scheme.length()).replaceFirst("^~/", ""));
        try {
            if (CredentialFiles.heldBy(path) || home.startsWith(path) || !Files.exists(path)) {
                return word;
            }
        } catch (IOException absent) {
            return word;
        }
        return scheme + shown.computeIfAbsent(path, unused -> SHOWN.resolve(shown.size() + "-" + path.getFileName()));
    }

    public Map<String, String> variables() {
        return variables;
    }

    /** Shows the certificates and the folders of packages that the settings name. */
    public Sandbox showIn(Sandbox sandbox) {
        Sandbox showing = sandbox;
        for (Map.Entry<Path, Path> each : shown.entrySet()) {
            showing = showing.read(each.getKey(), each.getValue());
        }
        return showing;
    }

    /** Writes the settings of npm and Maven in a home folder, in which no program has run yet. */
    public void writeIn(Path folder) throws IOException {
        Files.write(
                folder.resolve(".npmrc"),
                npm.entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .toList());
        if (mirrors.isEmpty()) {
            return;
        }
        try (var out = Files.newBufferedWriter(
                Files.createDirectory(folder.resolve(".m2")).resolve("settings.xml"))) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartElement("settings");
            xml.writeStartElement("mirrors");
            for (Map<String, String> mirror : mirrors) {
                xml.writeStartElement("mirror");
                for (Map.Entry<String, String> part : mirror.entrySet()) {
                    xml.writeStartElement(part.getKey());
                    xml.writeCharacters(part.getValue());
                    xml.writeEndElement();
                }
                xml.writeEndElement();
            }
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }
}
