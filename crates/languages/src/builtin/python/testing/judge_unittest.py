"""Lists and runs tests with unittest."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from typing import Any

from judge_session import Session


def imported(root: str, path: str) -> Any:
    """Within its package if it has one, as discovery from the top imports it."""
    folder, name = os.path.split(os.path.join(root, os.path.splitext(path)[0]))
    sys.path.append(folder)
    while folder != root and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    # Another folder's tests, or the standard library's `test`, may have had the name.
    top = name.split(".")[0]
    if not str(getattr(sys.modules.get(top), "__file__", folder)).startswith(folder):
        del sys.modules[top]
    return importlib.import_module(name)


def cases_in(suite: Any) -> Iterator[unittest.TestCase]:
    for part in suite:
        if isinstance(part, unittest.TestSuite):
            yield from cases_in(part)
        else:
            yield part


def method_of(case: Any) -> Any:
    return getattr(case, case._testMethodName, None)


def is_marked_skipped(case: unittest.TestCase) -> bool:
    return any(getattr(owner, "__unittest_skip__", False) for owner in [type(case), method_of(case)])


class Result(unittest.TestResult):
    def __init__(self, session: Session, ids: dict[int, str], cases: list[unittest.TestCase]) -> None:
        super().__init__()
        self.session = session
        self.ids = ids
        self.cases = cases
        self.current: Any = None
        # A test with subtests has several. They are told together, once it has ended.
        self.faults: list[tuple[str, BaseException | str | None]] = []

    def startTest(self, test: unittest.TestCase) -> None:
        self.current = test
        self.session.begin(self.ids[id(test)])

    def stopTest(self, test: unittest.TestCase) -> None:
        for status, error in self.faults or [("passed", None)]:
            self.session.end(self.ids[id(test)], status, error, method_of(test))
        self.current = None
        self.faults.clear()

    def note(self, test: Any, status: str, error: BaseException | str) -> None:
        if self.current is not None or id(test) in self.ids:
            self.faults.append((status, error))
            return
        # A class's or a module's set-up has failed. unittest names the owner in brackets.
        owner = str(test).partition("(")[2].rstrip(")")
        for case in self.cases:
            if owner in [type(case).__module__, f"{type(case).__module__}.{type(case).__qualname__}"]:
                self.session.end(self.ids[id(case)], status, error)

    def addError(self, test: Any, err: Any) -> None:
        self.note(test, "crashed", err[1])

    def addFailure(self, test: Any, err: Any) -> None:
        self.note(test, "failed", err[1])

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.note(test, "failed" if isinstance(err[1], AssertionError) else "crashed", err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        if self.current is not None and is_marked_skipped(self.current):
            # It was not when the tests were listed.
            self.note(test, "failed", f"the test was skipped: {reason}")
        elif self.current is None or test is self.current or self.session.loader.is_from_student(sys.exc_info()[1] or Exception()):
            self.note(test, "skipped", sys.exc_info()[1] or reason)

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        pass

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.note(test, "failed", "it was expected to fail")


def run(session: Session) -> None:
    ids: dict[int, str] = {}
    chosen: list[unittest.TestCase] = []
    for path in session.files():
        session.tell("loading", path)
        try:
            suite = unittest.TestLoader().loadTestsFromModule(imported(session.root, path))
        except BaseException as error:  # noqa: BLE001
            session.cannot_load(path, error)
            continue
        names: list[str] = []
        for case in cases_in(suite):
            name = f"{type(case).__name__}/{case._testMethodName}"
            names.append(name)
            if names.count(name) > 1:
                name += f"/[{names.count(name)}]"
            test = f"{path}::{name}"
            if session.found(test, f"{os.path.splitext(path)[0]}/{name}", method_of(case), is_marked_skipped(case)):
                ids[id(case)] = test
                chosen.append(case)
    if not session.wants_another_try:
        unittest.TestSuite(chosen).run(Result(session, ids, chosen))
