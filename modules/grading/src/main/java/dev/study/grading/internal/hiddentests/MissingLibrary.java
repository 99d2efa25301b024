package dev.study.grading.internal.hiddentests;

import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxRunResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Python or Node library that a failed run of hidden tests complained of. Any program can print a complaint, so one
 * counts only on grounds that the tested code has no say in.
 */
record MissingLibrary(Language language, String name) {
    private static final int ABSENT = 42;
    private static final int MOST_COMPLAINTS = 8;

    private static final Pattern OWN_SEARCH_PATH = Pattern.compile(
            "PATH=[\"']?/(?!work)|sys\\.path\\.\\w+\\([^\"'\\n]{0,9}[\"']/(?!work)|bin/activate|\\b(uv|poetry|conda) run\\b");

    /** What tests are known to need, and a task is not known to ask for. */
    private static final Set<String> WELL_KNOWN =
            Set.of(("pytest hypothesis nose nose2 xmlrunner coverage parameterized"
                            + " freezegun numpy pandas scipy sympy sklearn matplotlib seaborn statsmodels networkx torch"
                            + " tensorflow jax keras transformers nltk PIL cv2 requests httpx aiohttp yaml bs4 lxml dateutil"
                            + " pytz pydantic jsonschema flask django fastapi sqlalchemy openpyxl sortedcontainers"
                            + " chai mocha jest vitest ava tape sinon supertest jsdom typescript lodash express axios")
                    .split(" "));

    enum Language {
        PYTHON(
                "No module named '?(\\w{1,80})(?:'|$)",
                "(.*/)?(python[\\d.]*|pytest)",
                "^(?:from +%1$s[. ]|import +(?:[\\w., ]*, *)?%1$s\\b)",
                """
                program=$(command -v -- "$1") || exit 1
                case $1 in *pytest) program=$(sed -n '1s/^#!//p' "$program") ;; esac
                exec $program -c 'import importlib.util as u, sys; sys.exit(0 if u.find_spec(sys.argv[1]) else 42)' "$2"
                """),
        NODE(
                "Cannot find (?:module|package) '(\\w[\\w.-]{0,80})['/]",
                "(.*/)?node",
                "^(?:(?:const|let|var) [^=\\n]*= *require\\(|require\\(|(?:import |\\} )[^'\"\\n]*)['\"]%1$s['\"/]",
                """
                exec "$1" -e 'process.exit(require.resolve.paths(process.argv[1])?.every(
                    (folder) => !fs.existsSync(path.join(folder, process.argv[1]))) ? 42 : 0)' "$2"
                """);

        private final Pattern complaint;
        private final Pattern program;

        /** An import that is under no {@code try} or {@code if}, and so cannot be one that the tests do without. */
        private final String asks;

        private final String probe;

        Language(String complaint, String program, String asks, String probe) {
            this.complaint = Pattern.compile(complaint, Pattern.MULTILINE);
            this.program = Pattern.compile(program);
            this.asks = asks;
            this.probe = probe;
        }
    }

    static List<MissingLibrary> namedIn(String printed) {
        return Stream.of(Language.values())
                .flatMap(language -> language.complaint
                        .matcher(printed)
                        .results()
                        .map(found -> new MissingLibrary(language, found.group(1))))
                .distinct()
                .limit(MOST_COMPLAINTS)
                .toList();
    }

    /**
     * Whether the tests need it, and it was not the trial's to deliver: {@code import calc} reads like any other import.
     *
     * @param delivered the names of the trial's files, with deleted ones and its workspace's
     * @param deliverable whether a trial could have made a file for it
     */
    boolean neededBy(TestSources tests, List<String> delivered, boolean deliverable) {
        Pattern asks = Pattern.compile("(?m)" + language.asks.formatted(Pattern.quote(name)));
        Pattern own = Pattern.compile("(^|/)" + Pattern.quote(name) + "($|/|\\.(py|[cm]?js)$)");
        // After a program other than Python, -m may be followed by anything, such as pytest's marker.
        Pattern run = Pattern.compile("(?m)(?:^| )-m +" + Pattern.quote(name) + "\\b");
        boolean known = WELL_KNOWN.contains(name);
        return (!deliverable || known)
                && Stream.concat(tests.names(), delivered.stream()).noneMatch(own.asPredicate())
                && (tests.runsModule(name)
                        || (known && tests.texts().stream().anyMatch(run.asPredicate()))
                        || tests.texts().stream().anyMatch(asks.asPredicate()));
    }

    /** Asks the tests' own interpreter, in a sandbox that holds nothing of a trial's. */
    boolean absent(TestSources tests, Sandbox sandbox, Path folder) throws IOException {
        Optional<String> program = tests.words().stream()
                .filter(language.program.asMatchPredicate())
                .findFirst();
        // The probe would not look where the tests do.
        if (program.isEmpty() || tests.texts().stream().anyMatch(OWN_SEARCH_PATH.asPredicate())) {
            return false;
        }
        var probe =
                new LaunchSpec(List.of("/bin/sh", "-c", language.probe, "sh", program.get(), name), folder, Map.of());
        SandboxRunResult outcome = sandbox.run(probe, new byte[0], Duration.ofMinutes(1));
        return outcome.exited() && outcome.finished().exit() == ABSENT;
    }
}
