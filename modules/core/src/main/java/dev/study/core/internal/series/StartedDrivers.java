package dev.study.core.internal.series;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.plan.PlannedArm;
import dev.study.core.internal.plan.StudyPlan;
import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plan's drivers between their start and their finish. Every one that started is finished, once, on every ending. */
public final class StartedDrivers implements Closeable {
    private final Deque<Runnable> started = new ArrayDeque<>();

    public StartedDrivers(StudyPlan plan, Driver.RunContext run) {
        try {
            for (PlannedArm arm : plan.arms()) {
                started.push(arm.driver()::finish);
                arm.driver().start(run);
            }
            SimulatedUser user = plan.user();
            if (user != null) {
                started.push(user::finish);
                user.start(run);
            }
        } catch (RuntimeException refused) {
            finish(refused);
            throw refused;
        }
    }

    /** What they have found of this machine. */
    public static Map<String, Object> host(StudyPlan plan) {
        Map<String, Object> host = new LinkedHashMap<>();
        plan.participants().forEach(each -> host.putAll(each.host()));
        return host;
    }

    @Override
    public void close() {
        RuntimeException failure = finish(null);
        if (failure != null) {
            throw failure;
        }
    }

    private @Nullable RuntimeException finish(@Nullable RuntimeException earlier) {
        RuntimeException first = earlier;
        while (!started.isEmpty()) {
            try {
                started.pop().run();
            } catch (RuntimeException e) {
                first = requireNonNullElse(first, e);
            }
        }
        return first;
    }
}
