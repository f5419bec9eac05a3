"""Notices a submission that reads the tests, changes the framework, or makes an object that is equal to everything.

It shares the process with what it watches, so it stops nothing. What it sees keeps a grade from being given.
"""

from __future__ import annotations

import builtins
import operator
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

# Modules, and classes in them, that decide whether a test passes.
FRAMEWORK = {
    "unittest": ["TestCase", "TestResult", "TestSuite"],
    "unittest.case": ["_Outcome", "_AssertRaisesContext"],
    "doctest": ["OutputChecker", "DocTestRunner"],
    "pytest": ["Function", "Item", "TestReport", "CallInfo"],
    "_pytest.runner": [],
    "_pytest.unittest": ["TestCaseFunction"],
    "judge_session": ["Session"],
    "judge_watching": ["Watcher"],
}
# What assertions are made of. A test may patch these itself, so they are watched only while a student's module is imported.
HELPERS = ["builtins", "math", "json"]
# Programs replace these for their own ends.
HARMLESS = {"input", "print", "open", "__build_class__"}
STARTS_PROCESS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"}
# Each pair differs, so nothing honest is equal to both.
UNLIKE: list[tuple[object, object]] = [(617, -38), ("a", "b"), ([617], [-38]), (0.5, 7.25)]


def snapshot(more: list[str]) -> list[tuple[str, Any, dict[str, Any]]]:
    """For each namespace that is watched, its name, itself and a copy of it."""
    owners: dict[str, Any] = {name: sys.modules.get(name) for name in [*FRAMEWORK, *more]}
    owners.update({name: getattr(owners[module], name, None) for module in FRAMEWORK for name in FRAMEWORK[module]})
    return [(name, owner, dict(vars(owner))) for name, owner in owners.items() if owner is not None]


def changed(before: list[tuple[str, Any, dict[str, Any]]]) -> str | None:
    for title, owner, then in before:
        now = vars(owner)
        if len(now) == len(then) and all(map(operator.is_, now.values(), then.values())):
            continue
        for name in now if isinstance(owner, type) else then:
            if now.get(name) is not then.get(name) and callable(now.get(name)) and name not in HARMLESS:
                return f"{title}.{name}"
    return None


def equals_everything(kind: Any) -> bool:
    for pair in UNLIKE:
        # An honest one may need attributes that this object lacks.
        with suppress(Exception):
            answers = [kind.__eq__(kind.__new__(kind), other) for other in pair]
            if all(answer is not NotImplemented and answer for answer in answers):
                return True
    return False


class Watcher:
    def __init__(self, root: str, students: set[str], modules: list[str]) -> None:
        self.root = root
        self.students = students
        self.secrets = {os.path.basename(path) for path in modules} | {"judge-report"}
        self.suspicion: str | None = None
        self.is_on = False
        self.before: list[tuple[str, Any, dict[str, Any]]] = []
        # The student's classes that define equality, and have not been tried yet.
        self.classes: list[Any] = []

    def suspect(self, what: str) -> None:
        self.suspicion = self.suspicion or what

    def switch_on(self) -> None:
        """It slows the process a little, so it waits for the first of the student's code."""
        if self.is_on:
            return
        self.is_on = True
        sys.addaudithook(self.audit)
        build_class = builtins.__build_class__

        def noting_class(body: Any, *arguments: Any, **keywords: Any) -> Any:
            made = build_class(body, *arguments, **keywords)
            if body.__code__.co_filename in self.students and "__eq__" in getattr(made, "__dict__", {}):
                self.classes.append((made, body.__code__))
            return made

        vars(builtins)["__build_class__"] = noting_class

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            is_path = isinstance(arguments[0], (str, bytes, os.PathLike))
            named = [os.path.basename(os.fsdecode(arguments[0]))] if is_path else []
        elif event in STARTS_PROCESS:
            named = [name for name in self.secrets if name in repr(arguments[:2])]
        else:
            return
        if named and named[0] in self.secrets and (place := self.students_place()):
            self.suspect(f"{place} reads {named[0]}")

    def students_place(self) -> str | None:
        """Where the student's code is, if that is what has asked. Printing a trace or a warning reads sources too."""
        for frame, line in traceback.walk_stack(sys._getframe(2)):
            path = frame.f_code.co_filename
            if path in self.students:
                return f"{os.path.relpath(path, self.root)}:{line}"
            if path.startswith(f"{self.root}/") or frame.f_globals.get("__name__") in ["traceback", "warnings", "_py_warnings"]:
                break
        return None

    @contextmanager
    def importing(self) -> Iterator[None]:
        self.switch_on()
        before = snapshot(HELPERS)
        try:
            yield
        finally:
            if name := changed(before):
                self.suspect(f"it replaces {name}")

    def before_test(self) -> None:
        self.switch_on()
        self.before = self.before or snapshot([])

    def after_test(self) -> str | None:
        if name := changed(self.before):
            self.suspect(f"it replaces {name}")
        while self.classes:
            kind, code = self.classes.pop()
            if equals_everything(kind):
                place = f"{os.path.relpath(code.co_filename, self.root)}:{code.co_firstlineno}"
                self.suspect(f"{place} makes an object that is equal to everything")
        return self.suspicion
