"""Starts the teacher's driver, so that it can import the submission.

The judge adds a line that calls `main`.
"""

from __future__ import annotations

import importlib.util
import os
import runpy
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


def main(submission: str, imports: list[str], driver: str) -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != here]
    expose(here, submission, imports)
    runpy.run_path(os.path.join(here, driver), run_name="__main__")
