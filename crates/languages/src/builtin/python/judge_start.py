"""Starts the teacher's Python code, a driver or one unit test, so that it can import the submission.

The judge adds a line that calls `main`.
"""

from __future__ import annotations

import importlib.util
import os
import sys


def expose(root: str, submission: str, imports: list[str]) -> None:
    """Puts the submission on the path. If it has another name than the one that is imported, it gets that name too."""
    folders = submission.split("/")[:-1]
    sys.path[:0] = [os.path.join(root, *folders[:depth]) for depth in range(len(folders) + 1)]
    missing = [name for name in imports if importlib.util.find_spec(name) is None]
    if len(missing) != 1 or os.path.splitext(os.path.basename(submission))[0] in imports:
        return

    class Alias:
        @staticmethod
        def find_spec(name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
            return importlib.util.spec_from_file_location(name, os.path.join(root, submission)) if name in missing else None

    sys.meta_path.append(Alias)


def run_unittest(test: str, report: str) -> None:
    import unittest
    from xml.etree import ElementTree

    path, owner, method = test.split("::")
    sys.path.insert(0, os.path.abspath(os.path.dirname(path)))
    # A test file may call this unguarded, which would end the run on import.
    vars(unittest)["main"] = lambda *_, **__: None
    result = unittest.TestResult()
    unittest.TestLoader().loadTestsFromName(f"{os.path.basename(path)[:-3]}.{owner}.{method}").run(result)
    case = ElementTree.Element("testcase")
    for kind, found in [("error", result.errors), ("failure", result.failures), ("skipped", result.skipped)]:
        for _, trace in found:
            trace = "".join(c if c.isprintable() or c == "\n" else "?" for c in trace)
            # The exception's own line is the first after the last frame that is not indented.
            lines = trace.rsplit('\n  File "', 1)[-1].splitlines()
            message = next((line for line in lines[1:] if not line.startswith(" ")), trace)
            ElementTree.SubElement(case, kind, message=message).text = trace
    if result.unexpectedSuccesses:
        ElementTree.SubElement(case, "failure", message="it was expected to fail")
    ElementTree.ElementTree(case).write(report)


def main(kind: str, submission: str, imports: list[str], driver: str) -> None:
    # This folder holds the submission too, which must not stand in for the framework.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != here]
    if kind == "driver":
        import runpy

        expose(here, submission, imports)
        runpy.run_path(os.path.join(here, driver), run_name="__main__")
        return
    framework = importlib.import_module(kind)
    importlib.import_module("xml.etree.ElementTree")
    if len(sys.argv) < 3:
        return
    report, test = map(sys.argv.pop, [1, 1])
    report = os.path.abspath(report)
    expose(os.getcwd(), submission, imports)
    if kind == "unittest":
        run_unittest(test, report)
    else:
        settings = "pytest.ini" if os.path.exists("pytest.ini") else os.devnull
        options = ["-qs", "--tb=short", "-p", "no:cacheprovider", "-c", settings, "--rootdir=.", "--confcutdir=."]
        framework.main([*options, f"--junitxml={report}", test])
    # A thread that the submission left running must not hold up the end.
    os._exit(0)
