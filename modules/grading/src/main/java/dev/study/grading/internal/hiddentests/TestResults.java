package dev.study.grading.internal.hiddentests;

import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.hiddentests.ParsedJunitReport.Case;
import dev.study.grading.internal.hiddentests.ParsedJunitReport.Status;
import dev.study.spi.internal.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What all the reports of a run show, and whether that is a pass. */
record TestResults(List<Case> cases) {
    static final String ANY = "any";

    /** As pytest, unittest, Jest, Mocha, Node, Maven and Cargo sum up a run. */
    private static final Pattern SKIPS_IN_SUMMARY = Pattern.compile("\\b[1-9]\\d{0,8} (skipped|xfailed|pending|todo"
            + "|ignored)\\b|(\\b(skipped=|expected failures=|Skipped: )|[#\u2139] (skipped|todo) )[1-9]|--- SKIP: ");

    /** Without a report, only what the runner printed can show that a test was skipped. */
    static boolean mentionsSkips(String printed) {
        return SKIPS_IN_SUMMARY.matcher(printed).find();
    }

    List<Case> with(Status status) {
        return cases.stream().filter(test -> test.status() == status).toList();
    }

    long count(Status status) {
        return with(status).stream().mapToLong(Case::count).sum();
    }

    Finding judge(List<String> skips, List<String> required) {
        long passed = count(Status.PASSED);
        List<Case> failures = cases.stream().filter(Case::failed).toList();
        if (!failures.isEmpty()) {
            long failed = failures.stream().mapToLong(Case::count).sum();
            return Finding.of(
                    false,
                    failed + " of " + Text.count(passed + failed + count(Status.SKIPPED), "test") + " failed, first "
                            + describe(failures.get(0)));
        }
        String tally = Text.count(passed, "test") + " passed";
        Optional<String> missed = firstNotPassed(required);
        if (missed.isPresent()) {
            return Finding.of(false, tally + ", but not the required " + Text.quote(missed.get()));
        }
        Set<String> excused = skips.stream().map(TestNames::key).collect(Collectors.toSet());
        List<Case> skipped = with(Status.SKIPPED).stream()
                .filter(test -> !skips.equals(List.of(ANY))
                        && TestNames.keys(test).stream().noneMatch(excused::contains))
                .toList();
        if (!skipped.isEmpty()) {
            return Finding.unknown(tally + " and " + count(Status.SKIPPED) + " did not run, such as "
                    + describe(skipped.get(0)) + "; if that is meant, name it under skips");
        }
        if (passed == 0) {
            return Finding.of(false, "the report has no test that ran");
        }
        return Finding.of(
                true, tally + (count(Status.SKIPPED) > 0 ? " and " + count(Status.SKIPPED) + " did not run" : ""));
    }

    /** A name may stand for several tests, of which all must have passed. */
    private Optional<String> firstNotPassed(List<String> names) {
        if (names.isEmpty()) {
            return Optional.empty();
        }
        Set<String> wanted = names.stream().map(TestNames::key).collect(Collectors.toSet());
        Set<String> passed = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (Case test : cases) {
            TestNames.keys(test).stream()
                    .filter(wanted::contains)
                    .forEach((test.status() == Status.PASSED ? passed : others)::add);
        }
        passed.removeAll(others);
        return names.stream()
                .filter(name -> !passed.contains(TestNames.key(name)))
                .findFirst();
    }

    private static String describe(Case test) {
        return Text.quote(test.name()) + (test.message().isEmpty() ? "" : ": " + Text.line(test.message()));
    }
}
