"""The installed wheel, as a user meets it. tools/try-wheel runs these."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import study_evals

ROOT = Path(__file__).parents[3]
ROWS = "question,answer,before,after\nCapital of Peru?,Lima,Quito,Lima\n<b>Ærø</b>?,Denmark,Denmark,Denmark\n"


def study(**more):
    return {
        "dataset": Path("questions.csv"),
        "input": "{{question}}",
        "arms": {"before": {"recorded": "{{before}}"}, "after": {"recorded": "{{after}}"}},
        "criteria": [{"id": "correct", "assertion": {"equals": "{{answer}}"}}],
        **more,
    }


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\b[^\n]*\n(.*?)^```", (ROOT / page).read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("questions.csv").write_text(ROWS)


def test_the_readmes_first_example_runs_with_no_java_installed():
    assert shutil.which("java") is None
    lines = [line for block in blocks("README.md", "sh")[:2] for line in block.splitlines()]
    script = "\n".join(line for line in lines if line.startswith("study "))

    ran = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)

    assert set(blocks("README.md", "text")[0].splitlines()) <= set(ran.stdout.splitlines())
    assert "WARNING" not in ran.stderr


def test_later_starts_use_the_stored_classes():
    options = {**os.environ, "STUDY_JAVA_OPTIONS": "-Xlog:class+load:file=classes.log"}
    subprocess.run(["study", "--version"], env=options, check=True)

    assert "dev.study.cli.Main source: shared objects file" in Path("classes.log").read_text()


def test_the_manuals_example_runs(capsys):
    exec(blocks("docs/python.md", "python")[0], {})

    assert capsys.readouterr().out.startswith("undecided\n")


def test_a_result_gives_its_report_trials_frame_and_page(monkeypatch):
    result = study_evals.run(study(), out="first", arm=["after", "before"])
    monkeypatch.chdir("/")

    assert result.report == {**study_evals.open(result).report, "path": "first", "next": result.report["next"]}
    assert [trial["output"] for trial in result.trials()] == ["Quito", "Lima", "Denmark", "Denmark"]
    failed = result.frame().query("`verdict.correct` == 'unsuccessful'")
    assert failed[["arm", "row.answer"]].values.tolist() == [["before", "Lima"]]
    assert re.fullmatch(r'<iframe sandbox="allow-scripts" [^<>]*></iframe>', result._repr_html_())


def test_gates_decide_a_test():
    study_evals.assert_gates(study(gates=[{"arm": "after", "atLeast": 1}]))

    with pytest.raises(AssertionError, match="before scores at least 100%"):
        study_evals.assert_gates(study(gates=[{"arm": "before", "atLeast": 1}]))
    with pytest.raises(AssertionError, match="no gate"):
        study_evals.assert_gates(study())


def test_a_results_gates_take_a_baseline_that_later_pages_keep(monkeypatch):
    gated = study(gates=[{"arm": "after", "noRegressionFrom": "baseline/before"}])
    study_evals.run(study(), out="old")
    result = study_evals.run(gated, out="new", baseline="old")
    monkeypatch.chdir("/")

    assert "baseline/after" in str(result)
    with pytest.raises(study_evals.StudyError, match="absent"):
        study_evals.assert_gates(result, baseline="absent")


def test_a_mistake_raises_with_its_fix_and_leaves_no_file():
    with pytest.raises(study_evals.StudyError, match='did you mean "repetitions"') as refusal:
        study_evals.run(study(repetitons=2))

    assert refusal.value.exit_code == 64
    assert os.listdir() == ["questions.csv"]


def test_dicts_of_one_name_do_not_mix_and_find_their_latest(capsys):
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda count: study_evals.run(study(repetitions=count)), [1, 2])
    assert [result.report["scores"][0]["total"] for result in results] == [2, 4]

    study_evals.run(study(), reuse="latest")

    assert "Reusing" in capsys.readouterr().err


def test_an_interrupt_stops_the_study_and_it_resumes():
    Path("go").write_text("")
    wait = f"touch {Path.cwd()}/begun; while [ -e {Path.cwd()}/go ]; do sleep 0.1; done"
    slow = study(dataset="questions.csv", arms={"slow": {"command": ["sh", "-c", wait]}})
    # A build that runs in the background hands down an ignored SIGINT.
    as_in_a_terminal = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = f"{as_in_a_terminal}; import study_evals; study_evals.run({slow}, out='cut')"
    python = subprocess.Popen([sys.executable, "-c", program])
    while not Path("begun").exists() and python.poll() is None:
        time.sleep(0.05)

    python.send_signal(signal.SIGINT)

    try:
        assert python.wait(timeout=120) != 0
    finally:
        Path("go").unlink()
    subprocess.run(["study", "resume", "cut"], check=True)


def test_a_worker_finds_its_client_though_the_environment_is_not_activated(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join(os.get_exec_path()[1:]))
    Path("adapter.py").write_text(
        "from study_worker import Adapter, serve\n"
        "class Lima(Adapter):\n"
        "    def execute(self, goal, trial): return 'Lima'\n"
        "serve(Lima)\n"
    )

    result = study_evals.run(study(arms={"mine": {"worker": ["python3", "adapter.py"]}}))

    assert result.report["scores"][0]["achieved"] == 1
