"""Lists a project's tests, or runs some of them, as the order in the working folder says.

`judge_session` has the order and writes the report. `judge_loading` imports the student's modules, and stands in for
what they lack. `judge_watching` notices cheats. Each of the other modules drives one framework.
"""

from __future__ import annotations

import gc
import sys
import unittest
from typing import TYPE_CHECKING

import judge_unittest
from judge_session import Session

if TYPE_CHECKING:
    from collections.abc import Callable

# Each try adds a stand-in. No real project needs this many.
MOST_TRIES = 40


def framework_of(session: Session) -> Callable[[Session], None]:
    """It is imported before the project is on the path, so that no file of a student's can pass for it."""
    if session.framework != "pytest":
        return judge_unittest.run
    try:
        import judge_pytest
    except ImportError as error:
        if error.name != "pytest" or not isinstance(error, ModuleNotFoundError):
            sys.exit(f"the pytest that is installed, or that the project names, is too old or broken: {error}. Name a later one")
        sys.exit(f"they need pytest. Install it ({sys.executable} -m pip install pytest), or name it in requirements.txt")
    return judge_pytest.run


def serve_gradescope(session: Session) -> None:
    """Its helper for checking that files were handed in looks for them in a fixed folder."""
    if any("check_submitted_files" in session.text_of(path) for path in session.modules):
        try:
            files = __import__("gradescope_utils.autograder_utils.files", fromlist=["files"])
        except ImportError:
            return
        files.check_submitted_files.__defaults__ = (session.root,)


def main() -> None:
    # Until the first test. Loading a framework makes many objects and little garbage.
    gc.disable()
    session = Session()
    run = framework_of(session)
    if session.examples:
        import judge_doctest
    serve_gradescope(session)
    # A file may call this unguarded, which would end the run on import.
    vars(unittest)["main"] = lambda *_, **__: None
    session.loader.install()
    session.tell("loading", "")
    for _ in range(MOST_TRIES):
        session.start_over()
        run(session)
        if session.examples:
            judge_doctest.run(session)
        if not session.wants_another_try:
            break
    session.finish()


main()
