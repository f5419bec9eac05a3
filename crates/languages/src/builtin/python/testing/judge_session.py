"""One process's order and report, and what all the frameworks' drivers share."""

from __future__ import annotations

import gc
import inspect
import json
import os
import sys
import traceback
from contextlib import suppress
from typing import Any

from judge_loading import Loader, Unwritten
from judge_watching import Watcher

LONGEST_MESSAGE = 4000
MOST_FRAMES = 8


def described(error: BaseException) -> str:
    text = ""
    with suppress(Exception):
        text = str(error)
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return text or "an assertion does not hold"
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


class Session:
    def __init__(self) -> None:
        with open("judge-order", encoding="utf-8") as file:
            order = json.load(file)
        os.remove("judge-order")
        self.root = os.getcwd()
        self.framework: str = order["framework"]
        self.modules: list[str] = order["modules"]
        self.is_chosen_by_settings: bool = order["is_chosen_by_settings"]
        self.examples: dict[str, str] = order["examples"]
        self.default_visibility: str | None = order["default_visibility"]
        self.is_listing = "tests" not in order
        self.to_run: list[str] = order.get("tests", [])
        self.known = set(order.get("known", []))
        self.token: str = order.get("token", "")
        students = {os.path.join(self.root, path) for path in order["students"]}
        self.watcher = Watcher(self.root, students, self.modules)
        self.loader = Loader(self.root, students, self.watcher, None if self.is_listing else order["wanted"])
        self.report = os.open("judge-report", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        self.process = os.getpid()
        self.listed: list[dict[str, Any]] = []
        self.failures: list[str] = []
        self.ended: set[str] = set()
        self.wants_another_try = False
        self.has_begun = False

    def text_of(self, path: str) -> str:
        with open(os.path.join(self.root, path), encoding="utf-8", errors="replace") as file:
            return file.read()

    def inner(self, path: str) -> str | None:
        """A path as the project has it, if it is one of the project's."""
        whole = os.path.join(self.root, path)
        return whole[len(self.root) + 1 :] if whole.startswith(self.root + "/") and not path.startswith("<") else None

    def tell(self, event: str, facts: object) -> None:
        # A test may fork, and its child come back here.
        if not self.is_listing and os.getpid() == self.process:
            os.write(self.report, f"{self.token}{json.dumps({event: facts})}\n".encode())

    def start_over(self) -> None:
        self.listed.clear()
        self.failures.clear()
        self.wants_another_try = False
        self.loader.forget_project()

    def files(self) -> list[str]:
        """The modules of tests that are to be loaded."""
        if self.is_listing:
            return self.modules
        paths = (test.split("::")[0] for test in self.to_run if test not in self.ended and "::>>>" not in test)
        return [path for path in dict.fromkeys(paths) if os.path.exists(os.path.join(self.root, path))]

    def cannot_load(self, path: str, error: BaseException) -> None:
        """Notes that a file of tests, or all of them if the path is empty, raised this on import."""
        if self.wants_another_try or self.loader.make_up_for(error):
            self.wants_another_try = True
        elif self.is_listing:
            self.failures.append(f"{described(error)}\n{self.trace_of(error)}")
        else:
            for test in self.to_run:
                if test not in self.ended and (not path or test.startswith((f"{path}::", f"{path}/"))):
                    self.end(test, "crashed", error)

    def found(self, test: str, name: str, function: Any, is_skipped: bool) -> bool:
        """Notes a test that a framework has collected, and says whether to run it."""
        code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
        # `from … import *` brings a student's own tests along.
        if code is not None and code.co_filename in self.loader.students:
            return False
        file = code and self.inner(code.co_filename)
        place = {"file": file, "line": code.co_firstlineno} if code and file else {"file": test.split("::")[0], "line": 0}
        if self.is_listing:
            visibility = getattr(function, "__visibility__", None) or self.default_visibility
            is_visible = visibility and visibility == "visible" and not getattr(function, "__hide_errors__", None)
            weight = getattr(function, "__weight__", None)
            # A leaderboard's entry is no test to Gradescope.
            is_skipped = is_skipped or hasattr(function, "__leaderboard_column__")
            facts = {"id": test, "name": name, "places": [place], "is_skipped": is_skipped}
            self.listed.append({**facts, "weight": weight, "is_visible": is_visible})
        elif test not in self.known and not is_skipped and not self.wants_another_try:
            why = f"with this submission there is a test {name} that the starter lacks. Give the problem a reference"
            self.tell("ended", [self.to_run[0], {"status": "broken", "message": why}])
        return test in self.to_run and test not in self.ended

    def begin(self, test: str) -> None:
        self.tell("started", test)
        if not self.has_begun:
            # What is loaded by now stays to the end, so the collector need never look at it.
            gc.freeze()
            gc.enable()
        self.has_begun = True
        self.loader.is_loading = False
        Unwritten.used = None
        self.watcher.before_test()

    def trace_of(self, error: BaseException) -> str:
        frames = traceback.StackSummary.extract(traceback.walk_tb(error.__traceback__), lookup_lines=False)
        places = [(frame.filename, frame.lineno) for frame in reversed(frames)]
        if isinstance(error, SyntaxError) and error.filename:
            places.insert(0, (error.filename, error.lineno))
        lines = dict.fromkeys(f"{self.inner(path)}:{line}" for path, line in places if self.inner(path))
        return "\n".join(list(lines)[:MOST_FRAMES])

    def end(self, test: str, status: str, error: BaseException | str | None = None, function: Any = None) -> None:
        outcome: dict[str, Any] = {"status": status, "message": error if isinstance(error, str) else ""}
        if isinstance(error, BaseException):
            outcome.update(message=described(error), trace=self.trace_of(error), exception=type(error).__name__)
            outcome["missing"] = self.loader.missing_name(error)
            if status == "skipped" and self.loader.is_from_student(error):
                outcome.update(status="failed", message="the submission had the test skipped")
            elif self.loader.is_teachers_want(error):
                outcome.update(status="broken", message=f"{outcome['message']}. Install it, or name it in requirements.txt")
            elif self.loader.is_teachers_slip(error):
                outcome.update(status="broken", message=f"{outcome['message']}, at {outcome['trace'].split()[0]}. Correct the test")
        score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", None)
        if isinstance(score, (int, float)) and weight and outcome["status"] != "broken":
            outcome["share"] = score / weight
            if score < weight and status == "passed":
                outcome.update(status="failed", message=f"it earns {score:g} of {weight:g}")
        unwritten = Unwritten.used or self.loader.unwritten_in(function)
        if unwritten:
            outcome.update(status="crashed", message=f"`{unwritten}` is not defined", missing=unwritten.split(".")[-1])
            outcome["exception"] = None
        if outcome["status"] != "passed":
            outcome["message"] = "\n".join([outcome["message"], *self.loader.passed_over])[:LONGEST_MESSAGE]
        outcome["message"] = outcome["message"].encode(errors="replace").decode()
        self.ended.add(test)
        self.tell("ended", [test, {**outcome, "suspicion": self.watcher.after_test()}])

    def finish(self) -> None:
        """Ends the process at once. A thread that the submission left running must not hold it up."""
        self.tell("done", None)
        if self.is_listing:
            survey = {
                "framework": self.framework,
                "tests": self.listed,
                "failure": "\n".join(self.failures[:1]) or None,
                "wanted": self.loader.wanted(),
                "reserved": self.loader.reserved([self.text_of(path) for path in self.modules]),
            }
            os.write(self.report, json.dumps(survey).encode())
        for stream in [sys.__stdout__, sys.__stderr__]:
            if stream and not stream.closed:
                stream.flush()
        os._exit(0)
