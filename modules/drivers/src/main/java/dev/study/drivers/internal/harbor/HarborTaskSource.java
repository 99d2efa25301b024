package dev.study.drivers.internal.harbor;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.drivers.internal.workspace.ContainerTasks;
import dev.study.spi.Node;
import java.util.Optional;

/** Puts every arm that runs programs or tools into the containers of a Harbor dataset's tasks. */
public final class HarborTaskSource implements ContainerTasks.Source {
    @Override
    public Optional<ContainerTasks> read(Node arm, StudyDeclaration declaration) {
        return HarborDataset.of(declaration.root().get("dataset"))
                .map(dataset -> new HarborArm(dataset, arm, declaration));
    }
}
