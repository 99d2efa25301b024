package dev.study.core.internal.plan;

import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.Driver;
import dev.study.core.meter.Limits;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the first request of each trial tells about a plan's cost, before anything is sent. */
public final class CostForecast {
    private CostForecast() {}

    /** Refuses a plan in which an arm could not send the first request of any trial. */
    public static void requireRoom(StudyPlan plan) {
        Limits allowed = plan.bounds().nested().request();
        for (PlannedArm arm : plan.arms()) {
            Optional<String> misfit = Optional.empty();
            for (int ordinal = 1; ordinal <= plan.scenarios().count(); ordinal++) {
                misfit = arm.driver().firstRequest(scenario(plan, ordinal)).flatMap(first -> misfit(first, allowed));
                if (misfit.isEmpty()) {
                    break;
                }
            }
            if (misfit.isPresent()) {
                throw StudyException.config("no request of arm " + Text.quote(arm.name()) + " fits the budget: "
                        + misfit.get() + "\n  fix: lower room.output, or raise the limit under bounds");
            }
        }
    }

    private static Optional<String> misfit(Driver.FirstRequest first, Limits allowed) {
        if (first.tokens() > allowed.tokens()) {
            return Optional.of(String.format(
                    Locale.ROOT, "one reserves %,d tokens, and the limit is %,d", first.tokens(), allowed.tokens()));
        }
        if (first.usd() != null && allowed.usd() != null && first.usd().compareTo(allowed.usd()) > 0) {
            return Optional.of("one reserves $%s, and the limit is $%s"
                    .formatted(
                            first.usd().stripTrailingZeros().toPlainString(),
                            allowed.usd().toPlainString()));
        }
        return Optional.empty();
    }

    /** The cost if each goal is one request like its trial's first, to two digits. Null when that is not known. */
    public static @Nullable BigDecimal likelyUsd(StudyPlan plan) {
        if (plan.user() != null) {
            return null;
        }
        BigDecimal sum = BigDecimal.ZERO;
        for (int ordinal = 1; ordinal <= plan.scenarios().count(); ordinal++) {
            Scenario scenario = scenario(plan, ordinal);
            for (PlannedArm arm : plan.arms()) {
                Optional<BigDecimal> goal = arm.driver()
                        .firstRequest(scenario)
                        .map(Driver.FirstRequest::likelyUsd)
                        .or(() -> arm.driver().worstCase(scenario).map(Limits::usd));
                if (goal.isEmpty()) {
                    return null;
                }
                sum = sum.add(
                        goal.get().multiply(BigDecimal.valueOf(scenario.goals().size())));
            }
        }
        BigDecimal all = sum.multiply(BigDecimal.valueOf(plan.definition().repetitions()));
        return new BigDecimal(all.round(new MathContext(2)).stripTrailingZeros().toPlainString());
    }

    private static Scenario scenario(StudyPlan plan, int ordinal) {
        return plan.scenarios().get(new TrialId(1, ordinal, 1));
    }
}
