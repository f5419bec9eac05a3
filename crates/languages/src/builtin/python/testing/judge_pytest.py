"""Lists and runs tests with pytest, under the teacher's settings."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import unittest
from collections import Counter
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks
from judge_session import Session

# They follow the teacher's own, and so win. None changes what passes.
OPTIONS = ["-qq", "--capture=no", "--tb=native", "--no-header", "--maxfail=0", "--continue-on-collection-errors"]
# pytest's own plugins that only its options switch on. Each takes time to load, so it is left out unless the teacher has options.
RARELY_USED = ["pastebin", "setuponly", "setupplan", "stepwise", "faulthandler", "doctest"]
SETTINGS = ["pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]


def is_marked_skipped(item: Any) -> bool:
    owners = [getattr(item, "cls", None), getattr(item, "function", None)]
    return evaluate_skip_marks(item) is not None or any(getattr(owner, "__unittest_skip__", False) for owner in owners)


class Plugin:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.ids: dict[Any, str] = {}
        self.faults: list[tuple[str, BaseException | str | None]] = []
        self.has_collected = False

    def path_of(self, node: Any) -> str:
        return self.session.inner(str(getattr(node, "path", None) or node.fspath)) or ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> None:
        # Workers of pytest-xdist would not report here, and the examples in a student's files are not the teacher's.
        vars(config.option).update(numprocesses=0, dist="no", doctestmodules=False, doctestglob=["-"])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        result = yield
        if result.excinfo:
            self.has_collected = True
            error = result.excinfo[1]
            self.session.cannot_load("", error.__cause__ or error)

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            self.session.tell("loading", self.path_of(collector))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        excinfo = getattr(getattr(report, "call", None), "excinfo", None)
        if excinfo is None:
            return
        error = excinfo.value
        # A file that skips itself is the teacher's choice, unless `importorskip` found something missing.
        if report.skipped and self.session.is_listing and "could not import" not in str(error):
            return
        if report.skipped and "could not import" in str(error):
            error = ModuleNotFoundError(str(error), name=str(error).split("'")[1])
        is_wrapped = type(error).__name__ in ["CollectError", "ConftestImportFailure"]
        self.session.cannot_load(self.path_of(collector), error.__cause__ if is_wrapped and error.__cause__ else error)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None, Any, None]:
        yield
        self.has_collected = True
        cases: Counter[str] = Counter()
        for item in items:
            path = self.path_of(item)
            function, bracket, arguments = item.nodeid.partition("::")[2].partition("[")
            test = f"{path}::{function}"
            name = "/".join([os.path.splitext(path)[0], *function.split("::")])
            if bracket:
                # By its place, since its arguments may be random, or be shown by the student's code.
                cases[test] += 1
                test += f"[{cases[test]}]"
                name += f"/[{arguments}"
            if self.session.found(test, name, getattr(item, "function", None), is_marked_skipped(item)):
                self.ids[item] = test
        items[:] = [] if self.session.wants_another_try else list(self.ids)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self.faults.clear()
        self.session.begin(self.ids[item])
        result = yield
        if result.excinfo:
            self.faults.append(("crashed", result.excinfo[1]))
        for status, error in self.faults or [("passed", None)]:
            self.session.end(self.ids[item], status, error, getattr(item, "function", None))

    def pytest_sessionfinish(self) -> None:
        # What pytest does from here on takes a tenth of its time, and changes no outcome.
        if self.session.has_begun and not self.session.examples:
            self.session.finish()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        error = call.excinfo.value if call.excinfo else None
        if hasattr(report, "wasxfail") and not report.failed:
            if error is not None and isinstance(error, pytest.xfail.Exception) and self.session.loader.is_from_student(error):
                self.faults.append(("failed", "the submission had the test taken for an expected failure"))
        elif report.skipped and is_marked_skipped(item):
            # It was not when the tests were listed.
            self.faults.append(("failed", f"the test was skipped: {error}"))
        elif report.skipped:
            original = error and (error.__cause__ or error.__context__)
            self.faults.append(("skipped", original if isinstance(original, unittest.SkipTest) else error))
        elif report.failed and type(error).__name__ == "FixtureLookupError":
            self.faults.append(("broken", f"there is no fixture `{getattr(error, 'argname', '')}`. Install the plugin that has it"))
        elif report.failed:
            is_assertion = error is None or isinstance(error, (AssertionError, pytest.fail.Exception))
            self.faults.append(("failed" if is_assertion else "crashed", error or str(report.longrepr)))


def settings_for(session: Session) -> list[str]:
    """Left alone, pytest would look for settings above the project too."""
    folders = [os.path.dirname(os.path.commonprefix(session.modules)), ""]
    paths = (os.path.join(folder, name) for folder in folders for name in SETTINGS)
    chosen = (path for path in paths if os.path.exists(path) and ("pytest" in path or "pytest" in session.text_of(path)))
    path = next(chosen, None)
    unused = [] if path else [f"-pno:{name}" for name in RARELY_USED]
    return ["-c", path or os.devnull, f"--rootdir={session.root}", f"--confcutdir={session.root}", *unused]


def run(session: Session) -> None:
    files = [] if session.is_listing and session.is_chosen_by_settings else session.files()
    if not files and not session.is_listing:
        return
    plugin = Plugin(session)
    said = io.StringIO()
    with contextlib.redirect_stderr(said if session.is_listing else sys.stderr):
        pytest.main([*OPTIONS, *settings_for(session), *files], plugins=[plugin])
    if not plugin.has_collected and not session.wants_another_try:
        session.failures.append(said.getvalue().strip() or "pytest ended before it had collected the tests")
