"""Lists and runs the examples in the teacher's docstrings. They are tried on the student's module, whatever its own say."""

from __future__ import annotations

import ast
import doctest
import os
from collections.abc import Iterator
from typing import Any

from judge_session import Session
from judge_unittest import imported


def docstrings(node: Any, names: list[str]) -> Iterator[tuple[str, str, int]]:
    """Each with the name of what it is about, and its line."""
    text = ast.get_docstring(node, clean=False)
    if text:
        yield "/".join(names), text, node.body[0].lineno
    for part in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else []:
        if isinstance(part, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield from docstrings(part, [*names, part.name])


class Runner(doctest.DocTestRunner):
    """It keeps the first fault."""

    fault: tuple[str, BaseException | str] | None = None

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        expected, came = (text.strip() or "nothing" for text in [example.want, got])
        self.fault = self.fault or ("failed", f"{example.source.strip()}: expected {expected}, but got {came}")

    def report_unexpected_exception(self, out: Any, test: Any, example: doctest.Example, exc_info: Any) -> None:
        self.fault = self.fault or ("crashed", exc_info[1])


def run(session: Session) -> None:
    for path, source in session.examples.items():
        is_module = path.endswith(".py")
        chosen: list[tuple[str, list[doctest.Example]]] = []
        for name, text, line in docstrings(ast.parse(source, path), []) if is_module else [("", source, 0)]:
            examples = doctest.DocTestParser().get_examples(text)
            test = f"{path}::>>>{name}:{sum(other.startswith(f'{path}::>>>{name}:') for other, _ in chosen)}"
            if examples:
                chosen.append((test, examples))
            if examples and session.is_listing:
                title = "/".join(filter(None, [os.path.splitext(path)[0], name]))
                is_skipped = all(example.options.get(doctest.SKIP) for example in examples)
                session.listed.append({"id": test, "name": title, "places": [{"file": path, "line": line}], "is_skipped": is_skipped})
        chosen = [(test, examples) for test, examples in chosen if test in session.to_run and test not in session.ended]
        if session.wants_another_try or not chosen and not session.is_listing:
            continue
        session.tell("loading", path)
        session.loader.is_loading = True
        try:
            names = vars(imported(session.root, path)) if is_module else {"__name__": "__main__"}
        except BaseException as error:  # noqa: BLE001
            session.cannot_load(path, error)
            continue
        for test, examples in chosen:
            session.begin(test)
            runner = Runner(verbose=False)
            runner.run(doctest.DocTest(examples, dict(names), path, path, 0, None))
            session.end(test, *(runner.fault or ("passed", None)))
