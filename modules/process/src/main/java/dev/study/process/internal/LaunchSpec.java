package dev.study.process.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The command, working folder and environment of a process to start. No shell reads the words.
 *
 * @param argv the program and its arguments. A bare program name is looked up in the {@code PATH} of
 *     {@code environment}
 * @param environment all the variables that the child gets
 */
public record LaunchSpec(List<String> argv, Path folder, Map<String, String> environment) {
    public LaunchSpec {
        argv = List.copyOf(argv);
        environment = Map.copyOf(environment);
        if (argv.isEmpty()) {
            throw new IllegalArgumentException("argv must name a program");
        }
    }

    /** Leaves out the environment, which may hold keys. */
    @Override
    public String toString() {
        return argv + " in " + folder;
    }
}
