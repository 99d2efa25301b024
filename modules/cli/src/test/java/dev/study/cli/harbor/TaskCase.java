package dev.study.cli.harbor;

import dev.study.cli.Project;
import dev.study.testkit.RealPodman;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project with Harbor tasks in {@code tasks/}. */
abstract class TaskCase {
    static final String ENVIRONMENT =
            "[environment]\ndocker_image = \"" + RealPodman.IMAGE + "\"\nnetwork_mode = \"no-network\"\n";
    static final String SOLVE = "echo 42 >/tmp/answer";
    static final String SOLVED = rewarding("grep -q 42 /tmp/answer");

    Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
    }

    static String rewarding(String condition) {
        return "if " + condition + "; then echo 1; else echo 0; fi >/logs/verifier/reward.txt\n";
    }

    void task(String name, String settings, String solution, String test) {
        project.write("tasks/" + name + "/task.toml", settings);
        step(name, solution, test);
    }

    void step(String folder, String solution, String test) {
        project.write("tasks/" + folder + "/instruction.md", "Solve " + folder);
        project.write("tasks/" + folder + "/solution/solve.sh", "#!/bin/bash\n" + solution + "\n");
        project.write("tasks/" + folder + "/tests/test.sh", "#!/bin/bash\n" + test);
    }

    /** {@code keys} are more of the dataset's, each after a comma. */
    void declare(String keys, String rest) {
        project.write("study.yaml", "dataset: {harbor: tasks" + keys + "}\n" + rest + "\n");
    }
}
