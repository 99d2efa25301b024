package dev.study.models.internal.provider;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each request to one model is sent, and when it is given up. It does no I/O and reads no clock: times are
 * milliseconds from any origin. Every change wakes the threads that wait on this object.
 *
 * <p>Failures in a row are either an outage or requests that always fail. A request is taken to be at fault once the
 * model has answered others that were sent after it. When there are no others, the model is checked with one that it
 * has answered before.
 */
public final class ModelTraffic {
    /** So many different requests that fail in a row pause the others. */
    private static final int PAUSE_AFTER = 3;

    private static final int MOST_PASSED_OVER = 10;

    /** How long failures that nothing shows to be an outage are waited out. It outlasts a limit by the minute. */
    private static final long DOUBT_MILLIS = 75_000;

    /** A check that is answered is paid for, so short outages pass without one. */
    private static final long CHECK_AFTER_MILLIS = 50_000;

    /** How long an answered check shows the model to be up. */
    private static final long UP_MILLIS = 10_000;

    /** One answered check may be the end of an outage, and two are not. */
    private static final int MOST_CHECKS = 2;

    private static final long FIRST_PROBE_MILLIS = 500;
    private static final long FREE_PROBE_MILLIS = 2_000;
    private static final long CHARGED_PROBE_MILLIS = 8_000;
    private static final long LOOK_AGAIN_MILLIS = 250;

    /** What a request does next. */
    public enum Step {
        SEND,
        WAIT,
        /** Send the {@link #knownGood} request in its place, and report that to {@link #checked}. */
        CHECK,
        GIVE_UP,
        OUT_OF_PATIENCE
    }

    /** One request, over all its sends. */
    public static final class Request {
        private final int resends;
        private final boolean patient;
        private final boolean adaptive;
        private long number;
        private long sendNumber;
        private int load;
        private boolean sending;
        private int failures;
        private int resendsUsed;
        private int passedOver;
        private int checksPassed;
        private boolean lastSendJudged = true;
        private long firstFailedAt;
        private long notBefore = Long.MIN_VALUE;
        private boolean spent;
        private boolean checkRefused;

        /**
         * @param patient refusals are waited out, and use none of the resends
         * @param adaptive it keeps to the {@link ConcurrencyWindow}
         */
        public Request(int resends, boolean patient, boolean adaptive) {
            this.resends = resends;
            this.patient = patient;
            this.adaptive = adaptive;
        }
    }

    private final long patienceMillis;
    private final ConcurrencyWindow window = new ConcurrencyWindow();

    /** Oldest first. */
    private final List<Request> waiting = new ArrayList<>();

    /** The requests that have failed since the last answer, by their content. */
    private final Map<Integer, Request> failing = new HashMap<>();

    private PassingFault latestFault = PassingFault.ERROR;
    private @Nullable Request probe;
    private @Nullable AnsweredRequest knownGood;
    private long checkAt = Long.MAX_VALUE;
    private long upUntil = Long.MIN_VALUE;
    private long newestCheck;
    private long numbers;
    private long newestAnswered;
    private int inFlight;
    private int failedProbes;
    private long failingSince;
    private long failedAt;
    private long answeredAt;
    private long heldUntil = Long.MIN_VALUE;
    private boolean answered;

    /** It has never answered and waiting has not helped, so each request tries once. */
    private boolean down;

    ModelTraffic(long patienceMillis) {
        this.patienceMillis = patienceMillis;
    }

    /** Decides for a request, which stays in the queue only if it is to wait. After {@code SEND}, report its end. */
    public synchronized Step next(Request request, long now) {
        if (request.number == 0) {
            request.number = ++numbers;
            if (inFlight == 0 && waiting.isEmpty() && now - failedAt > DOUBT_MILLIS) {
                forgetFailures();
            }
        }
        if (!waiting.contains(request)) {
            waiting.add(request);
            waiting.sort(Comparator.comparingLong(each -> each.number));
        }
        Step step = decide(request, now);
        if (step == Step.SEND) {
            probe = paused(request, now) ? request : probe;
            request.sending = true;
            request.sendNumber = ++numbers;
            request.load = ++inFlight;
        }
        if (step == Step.CHECK) {
            probe = request;
            request.sending = true;
            inFlight++;
        }
        if (step == Step.GIVE_UP && !answered) {
            down |= latestFault == PassingFault.UNREACHABLE
                    || (latestFault == PassingFault.LIMITED && now - failingSince >= DOUBT_MILLIS);
        }
        if (step != Step.WAIT) {
            waiting.remove(request);
            notifyAll();
        }
        return step;
    }

    private Step decide(Request request, long now) {
        if (!request.lastSendJudged && newestAnswered > request.sendNumber) {
            request.lastSendJudged = true;
            request.passedOver++;
        }
        if (request.spent || request.resendsUsed > request.resends || (down && request.failures > 0)) {
            return Step.GIVE_UP;
        }
        if (request.patient && answered && heldUntil >= now + patienceMillis) {
            return Step.OUT_OF_PATIENCE;
        }
        if (request.patient && (request.passedOver >= MOST_PASSED_OVER || request.checksPassed >= MOST_CHECKS)) {
            return Step.GIVE_UP;
        }
        if (request.patient && request.failures > 0 && inFlight == 0 && !failing.isEmpty()) {
            boolean outage = answered && failing.values().stream().anyMatch(each -> each.passedOver == 0);
            if (outage && now - failingSince >= patienceMillis) {
                return Step.OUT_OF_PATIENCE;
            }
            boolean checks = canCheck();
            if (checks && now >= Math.max(checkAt, heldUntil)) {
                return Step.CHECK;
            }
            if (!outage
                    && !checks
                    && now >= heldUntil
                    && now - Math.max(failingSince, request.firstFailedAt) >= DOUBT_MILLIS) {
                return Step.GIVE_UP;
            }
        }
        return now >= readyAt(request, now) && hasTurn(request, now) ? Step.SEND : Step.WAIT;
    }

    private boolean canCheck() {
        // A short request may fit a rate limit for which a long one has to wait.
        return knownGood != null && latestFault != PassingFault.LIMITED;
    }

    /**
     * A lost reply is paid for, so it uses a resend even in an outage. The last one is kept for when the model answers
     * again, and checks do the probing until then.
     */
    private boolean keepsLastSend(Request request) {
        return request.failures > 0 && request.resendsUsed >= request.resends && !request.checkRefused && canCheck();
    }

    private long readyAt(Request request, long now) {
        long ready = Math.max(request.notBefore, down ? Long.MIN_VALUE : heldUntil);
        long longest = latestFault.refusal() ? FREE_PROBE_MILLIS : CHARGED_PROBE_MILLIS;
        return paused(request, now)
                ? Math.max(ready, failedAt + Math.min(longest, FIRST_PROBE_MILLIS << Math.min(failedProbes, 8)))
                : ready;
    }

    private boolean hasTurn(Request request, long now) {
        if (paused(request, now)) {
            return probe == null
                    && waiting.stream()
                            .filter(each -> each.notBefore <= now && !keepsLastSend(each))
                            .min(Comparator.comparingInt(each -> each.failures))
                            .filter(request::equals)
                            .isPresent();
        }
        return !request.adaptive
                || inFlight
                                + waiting.stream()
                                        .filter(each -> each.number < request.number && each.notBefore <= now)
                                        .count()
                        < window.size();
    }

    private boolean paused(Request request, long now) {
        return request.patient
                && !down
                && now >= upUntil
                && failing.size() >= PAUSE_AFTER
                && (answered || latestFault == PassingFault.LIMITED);
    }

    /** How long a waiting request may sleep, unless it is woken. */
    public synchronized long sleepMillis(Request request, long now) {
        long ready = readyAt(request, now);
        return ready > now ? Math.min(ready - now, LOOK_AGAIN_MILLIS) : LOOK_AGAIN_MILLIS;
    }

    /** Whether the whole model is being waited for. */
    public synchronized boolean holds(Request request, long now) {
        boolean alone = request.failures >= PAUSE_AFTER && !failing.isEmpty();
        return inFlight <= 1 && (paused(request, now) || alone || now < heldUntil);
    }

    /** Whether a server that queues holds more than it works on, and has answered within {@code millis}. */
    public synchronized boolean backedUp(long millis, long now) {
        return window.queues() && inFlight > window.size() && now - answeredAt < millis;
    }

    /** Its send brought a whole reply in {@code millis}. */
    public synchronized void answered(Request request, long millis, long now) {
        newestAnswered = Math.max(newestAnswered, request.sendNumber);
        window.answered(request.load, millis, now);
        answeredAt = now;
        answered = true;
        down = false;
        forgetFailures();
        leave(request);
    }

    /** Keeps the shortest, which is the cheapest to send again. */
    public synchronized void remember(AnsweredRequest request) {
        knownGood = knownGood == null || request.size() < knownGood.size() ? request : knownGood;
    }

    public synchronized Optional<AnsweredRequest> knownGood() {
        return Optional.ofNullable(knownGood);
    }

    /** Ends the check that {@code sender} made. It says whether the failures before it were the requests' own. */
    public synchronized void checked(Request sender, boolean up, long now) {
        leave(sender);
        for (Request each : Stream.concat(waiting.stream(), Stream.of(sender)).toList()) {
            each.passedOver = up ? each.passedOver : 0;
            each.checksPassed += up && each.sendNumber > newestCheck ? 1 : 0;
        }
        if (up) {
            forgetFailures();
            newestCheck = ++numbers;
            upUntil = now + UP_MILLIS;
        }
        checkAt = up ? upUntil : now + CHECK_AFTER_MILLIS;
    }

    /** Ends a check that a limit did not allow, so that its sender waits for no other. */
    public synchronized void checkRefused(Request sender, long now) {
        sender.checkRefused = true;
        checked(sender, false, now);
    }

    /** The model is known to answer, if only from a stored reply. */
    public synchronized void hasAnswered() {
        answered = true;
        notifyAll();
    }

    private void forgetFailures() {
        failing.clear();
        failedProbes = 0;
        checkAt = Long.MAX_VALUE;
    }

    /**
     * Its send met a fault.
     *
     * @param content tells requests apart
     * @param waitMillis how long this request waits
     * @param asked the provider named that wait
     */
    public synchronized void failed(
            Request request, int content, PassingFault fault, long waitMillis, boolean asked, long now) {
        failedProbes += request.equals(probe) ? 1 : 0;
        leave(request);
        failingSince = failing.isEmpty() ? now : failingSince;
        failing.put(content, request);
        checkAt = Math.min(checkAt, now + CHECK_AFTER_MILLIS);
        latestFault = fault;
        failedAt = now;
        request.firstFailedAt = request.failures++ == 0 ? now : request.firstFailedAt;
        request.lastSendJudged = false;
        // One too many at once need only wait for a place, and the window sees to that.
        boolean oneTooMany =
                request.adaptive && fault == PassingFault.LIMITED && !asked && request.failures == 1 && inFlight > 0;
        request.notBefore = oneTooMany ? now : now + waitMillis;
        boolean waitedOut = request.patient && (answered ? fault.refusal() : fault == PassingFault.LIMITED);
        request.resendsUsed += waitedOut ? 0 : 1;
        boolean holdsAll = asked && fault == PassingFault.LIMITED;
        // A wait that this request cannot afford should not fail every other one as well.
        request.spent =
                waitMillis >= Math.max(patienceMillis, DOUBT_MILLIS) && !(request.patient && answered && holdsAll);
        // An address that is wrong stays wrong, so one more try is enough.
        request.spent |= request.patient && !answered && fault == PassingFault.UNREACHABLE && request.failures > 1;
        if (holdsAll && !request.spent) {
            holdUntil(request.notBefore);
        }
        if (fault == PassingFault.LIMITED || fault == PassingFault.UNAVAILABLE) {
            // Requests arrive out of order and replies in bursts, so either count alone may be far too low.
            window.turnedAway(Math.max(inFlight, request.load - 1), asked ? waitMillis : 0, now);
        }
    }

    /** Counts a failed send that an earlier start of the trial made. */
    public synchronized void failedEarlier(Request request, PassingFault fault) {
        request.resendsUsed += request.patient && fault.refusal() ? 0 : 1;
    }

    public synchronized void holdUntil(long time) {
        heldUntil = Math.max(heldUntil, time);
    }

    /** Frees whatever place the request has. It may be called more than once. */
    public synchronized void leave(Request request) {
        waiting.remove(request);
        inFlight -= request.sending ? 1 : 0;
        request.sending = false;
        probe = request.equals(probe) ? null : probe;
        notifyAll();
    }

    public synchronized boolean everAnswered() {
        return answered;
    }

    public synchronized int inFlight() {
        return inFlight;
    }
}
