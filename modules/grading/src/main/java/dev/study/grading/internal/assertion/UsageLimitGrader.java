package dev.study.grading.internal.assertion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Observation;
import dev.study.core.Spend;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Source;
import dev.study.core.result.Call;
import dev.study.grading.Verdict;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The assertion {@code within}: a trial's tokens, calls, time and money stayed within given limits. */
final class UsageLimitGrader implements Grader {
    private final List<Function<GraderInput, Finding>> limits = new ArrayList<>();

    UsageLimitGrader(Node assertion, AssertionReader context) {
        context.method("trace");
        Node figures = assertion.get("within").only("tokens", "calls", "duration", "usd");
        if (figures.has("tokens")) {
            long most = figures.get("tokens").count(0, Long.MAX_VALUE, 0);
            limits.add(metered("tokens", subject -> tokens(subject, most)));
        }
        if (figures.has("calls")) {
            long most = figures.get("calls").count(0, Long.MAX_VALUE, 0);
            limits.add(metered("calls", subject -> {
                long calls = sum(subject, Spend::calls);
                return Finding.of(calls <= most, "made " + Text.count(calls, "call") + " of " + most + " allowed");
            }));
        }
        figures.get("usd").decimal().ifPresent(most -> limits.add(metered("money", subject -> money(subject, most))));
        if (figures.has("duration")) {
            long most = figures.get("duration").duration(1);
            limits.add(subject -> time(subject, most));
        }
        if (figures.json().isObject() && figures.json().valueStream().allMatch(JsonNode::isNull)) {
            figures.problem(
                    "\"within\" names no figure, so any trial would match", "give tokens, calls, duration or usd");
        }
    }

    @Override
    public Finding grade(GraderInput subject) {
        return LogicGraders.combine(limits, limit -> limit.apply(subject), Verdict.UNSUCCESSFUL);
    }

    private static Function<GraderInput, Finding> metered(String quantity, Function<GraderInput, Finding> judge) {
        return subject -> subject.unseen() || goals(subject).anyMatch(goal -> goal.usage() == null)
                ? Finding.unknown("the arm may have spent " + quantity + " that Study could not see")
                : judge.apply(subject);
    }

    private static Finding tokens(GraderInput subject, long most) {
        long reported = sum(subject, Spend::tokens);
        long charged = sum(subject, Spend::charged);
        long unknown = sum(subject, Spend::unknown);
        if (unknown == 0) {
            return Finding.of(reported <= most, "used " + Text.count(reported, "token") + " of " + most + " allowed");
        }
        String reason = "used from " + reported + " to " + charged + " tokens of " + most + " allowed; "
                + Text.count(unknown, "call") + " reported no usage";
        return reported > most || charged <= most ? Finding.of(charged <= most, reason) : Finding.unknown(reason);
    }

    private static Finding money(GraderInput subject, BigDecimal most) {
        if (spending(subject).anyMatch(spend -> spend.usd() == null)) {
            return Finding.unknown("a call has no price; declare one under prices");
        }
        BigDecimal charged =
                spending(subject).map(spend -> requireNonNull(spend.usd())).reduce(BigDecimal.ZERO, BigDecimal::add);
        boolean exact = sum(subject, Spend::unknown) == 0;
        boolean holds = charged.compareTo(most) <= 0;
        String reason = "cost " + (exact ? "$" : "at most $")
                + charged.stripTrailingZeros().toPlainString() + " of $" + most.toPlainString() + " allowed";
        return holds || exact ? Finding.of(holds, reason) : Finding.unknown(reason + "; a call reported no usage");
    }

    private static Finding time(GraderInput subject, long most) {
        if (subject.arm().recorded()
                || subject.trial().armsCalls().stream()
                        .anyMatch(call -> call.admission().source() == Source.REPLAY
                                || (call.admission().source() == Source.REUSE
                                        && subject.trial().attempt().reused() == null))) {
            return Finding.unknown("the output came from a recording, so its time is not the arm's");
        }
        long took = subject.wholeTrial()
                ? subject.trial().attempt().duration()
                : subject.goal().duration();
        return Finding.of(took <= most, "took " + took + " ms of " + most + " allowed");
    }

    private static long sum(GraderInput subject, ToLongFunction<Spend> quantity) {
        return spending(subject).mapToLong(quantity).reduce(0, Amount::sum);
    }

    private static Stream<Observation> goals(GraderInput subject) {
        return subject.trial().attempt().observations().stream().filter(goal -> subject.covers(goal.goal()));
    }

    /** That of the goals, and for a whole trial that of its opening and closing too. */
    private static Stream<Spend> spending(GraderInput subject) {
        Stream<Spend> outsideGoals = subject.trial().armsCalls().stream()
                .filter(call -> subject.wholeTrial() && call.admission().goal() == null)
                .map(UsageLimitGrader::spend);
        return Stream.concat(goals(subject).map(goal -> requireNonNull(goal.usage())), outsideGoals);
    }

    private static Spend spend(Call call) {
        Long tokens = call.usage().tokens();
        Amount charged = call.charged();
        return new Spend(
                charged.calls(),
                requireNonNullElse(tokens, 0L),
                tokens == null ? 1 : 0,
                charged.tokens(),
                charged.bytes(),
                call.admission().priced() ? charged.usd() : null);
    }
}
