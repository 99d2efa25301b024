import dev.study.adapter.Goal;
import dev.study.adapter.Grade;
import dev.study.adapter.GradeRequest;
import dev.study.adapter.StudyAdapter;
import dev.study.adapter.Ticket;
import dev.study.adapter.Trial;
import dev.study.adapter.TrialFailure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** The adapter that vectors.json is played against. The other two in this folder do the same. */
public final class VectorAdapter implements StudyAdapter {
    private final List<Object> notes = new ArrayList<>();

    @Override
    public Object execute(Goal goal, Trial trial) {
        Map<?, ?> input = (Map<?, ?>) goal.input();
        Object value = input.get("value");
        switch ((String) input.get("do")) {
            case "describe" ->
                value = Arrays.asList(
                        trial.id(), trial.arm(), trial.settings(), goal.id(), trial.room(), trial.bounds());
            case "note" -> {
                notes.add(value);
                trial.evidence("note", value);
                return notes;
            }
            case "print" -> System.out.println(value);
            case "tool" -> trial.admit("tool", 10, 20).settle((Integer) value, 5);
            case "nested" -> {
                Ticket outer = trial.admit("tool", 10, 20);
                try (outer) {
                    trial.admit("tool", (Integer) value, 1).close();
                }
            }
            case "catch" -> {
                try {
                    trial.admit("tool", (Integer) value, 0);
                } catch (TrialFailure refusal) {
                    return Arrays.asList(refusal.kind(), refusal.getMessage(), refusal.stop());
                }
            }
            case "fail" -> trial.admit("tool", 10, 20).fail(new TrialFailure("infrastructure", (String) value));
            case "budget" -> {
                var stop = new TrialFailure.Stop("budget", "steps", 2.5, null);
                throw new TrialFailure("capacity", "out of steps", stop).withPartial(value);
            }
            case "throw" -> throw new IllegalStateException((String) value);
            case "not json" -> {
                try {
                    trial.evidence("bad", new Object());
                } catch (IllegalArgumentException notJson) {
                    trial.evidence("good", null);
                }
                return new Object();
            }
            case "wait" -> {
                trial.evidence("waiting", null);
                while (!trial.cancelled()) {
                    LockSupport.park();
                }
            }
            default -> {}
        }
        return value;
    }

    @Override
    public List<String> validate(String kind, Object value) {
        return "wrong".equals(value) ? List.of(kind + " is wrong") : List.of();
    }

    @Override
    public Grade grade(GradeRequest request) {
        if (request.failure() != null) {
            return Grade.of(request.failure().get("cause").equals(request.assertion()), (String)
                    request.failure().get("message"));
        }
        List<GradeRequest.Evidence> rows = request.evidence().stream()
                .filter(row -> Objects.equals(row.value(), request.assertion()))
                .toList();
        return Grade.of(!rows.isEmpty(), request.criterion() + ": " + rows.size() + " found by goal " + request.goal())
                .citing(rows);
    }
}
