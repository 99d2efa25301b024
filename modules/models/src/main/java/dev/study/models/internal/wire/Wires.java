package dev.study.models.internal.wire;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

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
        return ALL.stream().flatMap(wire -> wire.route(path).stream()).findFirst();
    }

    /** The endpoint at a path below the gateway's address. */
    public static Optional<WireRoute> atGateway(String path) {
        return ALL.stream()
                .filter(wire -> path.startsWith(wire.gatewayPrefix()))
                .flatMap(wire -> wire.route(path.substring(wire.gatewayPrefix().length())).stream())
                .findFirst();
    }

    /** The wire in whose form a client that called this path at the gateway reads an error. */
    public static WireProtocol ownerOf(String gatewayPath) {
        return ALL.stream().filter(wire -> wire.owns(gatewayPath)).findFirst().orElse(OPENAI);
    }

    /** Every path that the gateway serves. */
    public static List<String> gatewayPaths() {
        return ALL.stream()
                .flatMap(wire -> wire.routes().stream().map(route -> wire.gatewayPrefix() + route.path()))
                .sorted()
                .toList();
    }
}
