package dev.study.models.internal.wire;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The wires that {@link ServiceLoader} finds beside this class. */
public final class Wires {
    public static final List<WireProtocol> ALL =
            ServiceLoader.load(WireProtocol.class, Wires.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    public static final List<String> NAMES =
            ALL.stream().map(WireProtocol::toString).toList();

    public static final WireProtocol OLLAMA = named("ollama");
    public static final WireProtocol OPENAI = named("openai");
    public static final WireProtocol ANTHROPIC = named("anthropic");
    public static final WireProtocol GEMINI = named("gemini");

    private Wires() {}

    public static WireProtocol named(String name) {
        return ALL.stream()
                .filter(wire -> wire.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no wire " + name + " on the class path"));
    }

    /** The endpoint at a path below a provider's address, as an exchange stores it. */
    public static Optional<WireRoute> route(String path) {
        return ALL.stream().flatMap(wire -> route(wire, path).stream()).findFirst();
    }

    private static Optional<WireRoute> route(WireProtocol wire, String path) {
        return wire.route(path).or(() -> wire.sideRoute(path));
    }

    /** The endpoint at a path below the gateway's address. Where wires share the path, it is the {@code caller}'s. */
    public static Optional<WireRoute> atGateway(String path, WireProtocol caller) {
        return Stream.concat(Stream.of(caller), ALL.stream())
                .filter(wire -> path.startsWith(wire.gatewayPrefix()))
                .flatMap(wire -> route(wire, path.substring(wire.gatewayPrefix().length())).stream())
                .findFirst();
    }

    /** The wire in whose form a client that called this path at the gateway reads an error. */
    public static WireProtocol ownerOf(String gatewayPath) {
        return ALL.stream().filter(wire -> wire.owns(gatewayPath)).findFirst().orElse(OPENAI);
    }
}
