package dev.study.core.internal.plan;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.spi.internal.Text;
import java.util.List;

/**
 * Refuses a scenario that holds a key or a passed value. Scenarios are stored as they are while outputs are masked, so a real key would
 * be kept, and a placeholder that is an ordinary word would turn right answers into wrong ones.
 */
public record ScenarioSecretCheck(StudyDeclaration declaration) implements ScenarioCheck {
    private static final int CONTEXT = 30;

    @Override
    public List<FieldTemplate> templates() {
        return List.of();
    }

    @Override
    public void check(Scenario scenario) {
        SecretRedactor secrets = declaration.secrets();
        if (secrets.isEmpty()) {
            return;
        }
        String stored = Json.string(scenario);
        if (!secrets.foundIn(stored)) {
            return;
        }
        String masked = secrets.redact(stored);
        int at = masked.indexOf(SecretRedactor.MASK);
        String around = masked.substring(
                Math.max(0, at - CONTEXT), Math.min(masked.length(), at + SecretRedactor.MASK.length() + CONTEXT));
        declaration
                .root()
                .get(declaration.root().has("dataset") ? "dataset" : "scenarios")
                .rowProblem(
                        "key",
                        "scenario " + Text.quote(scenario.id()) + " holds a key or a passEnv value, at "
                                + Text.line(around),
                        "take it out; a setting goes in env, not in passEnv, and a placeholder for a key can have another value");
    }
}
