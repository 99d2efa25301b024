"""Gives the command a file for a study that is a dict."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from study_evals._command import StudyError, as_json

INTERRUPTED = 130


@contextmanager
def study_file(study: Mapping[str, Any]) -> Iterator[Path]:
    """The file lies in the current folder, where its paths start. Its name is steady, for `latest`."""
    named = {"name": "study", **study}
    text = as_json(named)
    path = Path(f".{quote(str(named['name']), safe='')}.study.json")
    with _locked(path) as file:
        file.truncate(0)
        file.write(text)
        file.flush()
        interrupted = False
        try:
            yield path
        except (KeyboardInterrupt, StudyError) as error:
            interrupted = not isinstance(error, StudyError) or error.exit_code == INTERRUPTED
            raise
        finally:
            # `study resume` needs the file. Otherwise it goes, since it may hold a key.
            if not interrupted and sys.platform != "win32":
                path.unlink()


def _locked(path: Path) -> TextIO:
    """Waits for any other run of the same name, which would otherwise read this one's study."""
    while True:
        file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w", encoding="utf-8")
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        if os.fstat(file.fileno()).st_nlink:
            return file
        file.close()
