"""Study from Python. Every function here calls the `study` command, which holds all the rules.

import study_evals

result = study_evals.run("study.yaml", limit=50)
result.report["comparisons"]
result.frame()
"""

from study_evals._command import StudyError
from study_evals._result import Result, assert_gates, open, run

__all__ = ["Result", "StudyError", "assert_gates", "open", "run"]
