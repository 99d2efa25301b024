package dev.study.report;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Role;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Source;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import dev.study.grading.JudgeCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Adds up requests by arm and role. */
final class UsageTally {
    private final List<String> arms;
    private final List<Map<Role, Row>> rows = new ArrayList<>();
    private final List<Map<Role, Row>> graders = new ArrayList<>();
    private final boolean imported;

    /** An {@code imported} trial holds its scorer's calls, under the role {@code judge}. */
    UsageTally(List<String> arms, boolean imported) {
        this.imported = imported;
        this.arms = arms;
        arms.forEach(arm -> rows.add(new EnumMap<>(Role.class)));
        arms.forEach(arm -> graders.add(new EnumMap<>(Role.class)));
    }

    void add(TrialSummary trial) {
        Map<Role, Row> ofArm = rows.get(trial.id().arm() - 1);
        for (Call call : trial.calls()) {
            Role role = call.admission().role();
            (imported && role == Role.JUDGE ? graders.get(trial.id().arm() - 1) : ofArm)
                    .computeIfAbsent(role, unused -> new Row())
                    .add(call, trial.completed());
        }
        if (trial.unmetered()) {
            ofArm.computeIfAbsent(Role.AGENT, role -> new Row()).unmetered++;
        }
    }

    void add(JudgeCall judged) {
        graders.get(judged.trial().arm() - 1)
                .computeIfAbsent(
                        judged.call().admission().role() == Role.EMBEDDING ? Role.EMBEDDING : Role.JUDGE,
                        role -> new Row())
                .add(judged.call(), false);
    }

    List<Consumption> rows() {
        List<Consumption> all = new ArrayList<>();
        for (int arm = 0; arm < arms.size(); arm++) {
            String name = arms.get(arm);
            rows.get(arm).forEach((role, row) -> all.add(row.consumption(name, role, false)));
            graders.get(arm).forEach((role, row) -> all.add(row.consumption(name, role, true)));
        }
        return List.copyOf(all);
    }

    private static final class Row {
        private Amount charged = Amount.ZERO;
        private long calls;
        private long resends;
        private long tokens;
        private long unknown;
        private long replayed;
        private long reused;
        private long input;
        private long output;
        private long capped;
        private long cappedGraded;
        private final Set<String> cappedBy = new TreeSet<>();
        private long overCeiling;
        private long unmetered;
        private BigDecimal usd = BigDecimal.ZERO;
        private boolean unpriced;
        private BigDecimal reusedUsd = BigDecimal.ZERO;
        private boolean reusedUnpriced;
        private final CallTimings timings = new CallTimings();

        void add(Call call, boolean graded) {
            Admission admission = call.admission();
            Usage usage = call.usage();
            Amount amount = call.charged();
            charged = charged.plus(amount);
            calls++;
            resends += call.settlement() != null && call.settlement().resend() != null ? 1 : 0;
            Long reported = usage.tokens();
            if (reported == null) {
                unknown++;
            } else {
                tokens = Amount.sum(tokens, reported);
                overCeiling += reported > admission.ceiling().tokens() ? 1 : 0;
            }
            Usage.ModelCall model = usage.call();
            if (model != null) {
                input = Amount.sum(input, requireNonNullElse(model.input(), 0L));
                output = Amount.sum(output, requireNonNullElse(model.output(), 0L));
                capped += model.capped() ? 1 : 0;
                cappedGraded += model.capped() && graded ? 1 : 0;
                if (model.capped()) {
                    cappedBy.add(requireNonNullElse(model.cappedBy(), "room.output"));
                }
            }
            boolean priced = admission.priced() || usage.usd() != null;
            if (admission.source() == Source.REPLAY) {
                replayed++;
            } else if (admission.source() == Source.REUSE) {
                reused++;
                reusedUsd = reusedUsd.add(amount.usd());
                reusedUnpriced |= !priced;
            } else {
                usd = usd.add(amount.usd());
                unpriced |= !priced;
                timings.add(call);
            }
        }

        Consumption consumption(String arm, Role role, boolean grading) {
            boolean costUnknown = unpriced || (unmetered > 0 && usd.signum() == 0);
            return new Consumption(
                    arm,
                    role,
                    grading,
                    calls,
                    resends,
                    tokens,
                    unknown,
                    charged.tokens(),
                    replayed,
                    reused,
                    charged.bytes(),
                    input,
                    output,
                    costUnknown ? null : usd.stripTrailingZeros().toPlainString(),
                    reusedUnpriced ? null : reusedUsd.stripTrailingZeros().toPlainString(),
                    capped,
                    cappedGraded,
                    List.copyOf(cappedBy),
                    overCeiling,
                    unmetered,
                    timings.latency(),
                    timings.speed());
        }
    }
}
