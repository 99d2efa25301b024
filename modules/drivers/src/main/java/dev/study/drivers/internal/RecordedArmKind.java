package dev.study.drivers.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Limits;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads an arm whose outputs are already in the dataset. Nothing runs. */
public final class RecordedArmKind implements DriverKind {
    @Override
    public String key() {
        return "recorded";
    }

    @Override
    public Driver read(Node arm, StudyDeclaration declaration) {
        return new Recorded(new FieldTemplate(arm.only(key()).required(key(), "\"{{column}}\"")));
    }

    /** It is asked nothing. */
    @Override
    public boolean seesOnlyInput(Driver driver) {
        return false;
    }

    private static final class Recorded implements Driver {
        private final FieldTemplate output;

        /** A row may lack its output, but a field that no row has is a typing mistake. */
        private final Set<String> neverSeen;

        private @Nullable Scenario first;

        Recorded(FieldTemplate output) {
            this.output = output;
            this.neverSeen = new LinkedHashSet<>(output.fields());
        }

        @Override
        public JsonNode definition() {
            return Json.object().set("recorded", output.source().json());
        }

        @Override
        public List<FieldTemplate> templates() {
            return List.of(output);
        }

        @Override
        public void check(Scenario scenario) {
            first = requireNonNullElse(first, scenario);
            // Fixed text is a baseline, unless it is a field's name without its braces.
            String fixed = output.fields().isEmpty() ? output.source().json().asString("") : "";
            if (!fixed.isBlank()
                    && !RowFields.alike(scenario.row().propertyNames(), fixed).isEmpty()) {
                output.source()
                        .rowProblem(
                                "bare",
                                "recorded would be the word " + Text.quote(fixed) + ", not that field of the dataset",
                                "write recorded: \"{{" + fixed + "}}\"");
            }
            neverSeen.removeIf(field -> !RowFields.find(scenario.row(), field).isMissingNode());
        }

        @Override
        public void afterLast() {
            for (String field : first == null ? Set.<String>of() : neverSeen) {
                output.source()
                        .problem(
                                "no row has the field " + Text.quote(field),
                                Node.suggest(field, requireNonNull(first).row().propertyNames()));
            }
        }

        @Override
        public Optional<Limits> worstCase(Scenario scenario) {
            return Optional.of(new Limits(0, 0, 0, 0, BigDecimal.ZERO));
        }

        @Override
        public boolean knowsItsArm() {
            return false;
        }

        @Override
        public DriverSession open(TrialContext trial) {
            return goal -> output.render(field -> {
                JsonNode value = trial.field(field);
                if (value.isMissingNode() || value.isNull()) {
                    throw new FailureException(Cause.CONTENT, "the row has no recorded output in " + Text.quote(field));
                }
                return value;
            });
        }
    }
}
