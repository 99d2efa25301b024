package dev.study.drivers.internal.harbor;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.drivers.internal.kinds.BuiltInArms;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.spi.Node;
import java.util.List;
import java.util.Optional;

/** Adds the arm {@code {solution: true}}. */
public final class SolutionArms implements BuiltInArms, DriverKind {
    static final String KEY = "solution";

    @Override
    public List<DriverKind> kinds(BuiltInArms.ArmServices services) {
        return List.of(this);
    }

    @Override
    public int rank() {
        return 1;
    }

    @Override
    public String key() {
        return KEY;
    }

    @Override
    public Driver read(Node arm, StudyDeclaration declaration) {
        Optional<HarborDataset> dataset = HarborDataset.of(declaration.root().get("dataset"));
        if (!arm.get(KEY).flag(true)) {
            arm.get(KEY)
                    .problem("solution can only be true", "for an arm that does nothing, write command: [\"true\"]");
        } else if (dataset.isEmpty()) {
            arm.get(KEY).problem("only Harbor tasks have a solution to run", "use dataset: {harbor: DIR}");
        }
        return new SolutionDriver(
                new ProcessArm(arm, declaration, List.of(KEY), ArmExtension.NONE),
                dataset.map(tasks -> new HarborArm(tasks, arm, declaration)));
    }
}
