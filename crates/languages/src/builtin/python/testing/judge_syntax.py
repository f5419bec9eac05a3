"""Prints the error of each source in the working folder that does not compile, with a NUL before it. It runs none of them."""

from __future__ import annotations

import os
import sys
import traceback


def check() -> None:
    paths = sorted(os.path.relpath(os.path.join(parent, name)) for parent, _, names in os.walk(".") for name in names)
    for path in paths:
        with open(path, "rb") as file:
            try:
                compile(file.read(), path, "exec", dont_inherit=True)
            except (SyntaxError, ValueError) as error:
                print("\0" + "".join(traceback.format_exception_only(type(error), error)))
    sys.stdout.flush()


def serve() -> None:
    home = os.getcwd()
    os.write(4, b"0\n")
    with open(3, encoding="utf-8") as folders:
        for folder in folders:
            # Python finds the line that an error quotes by the file's name.
            os.chdir(os.path.join(home, folder.strip()))
            check()
            os.write(4, b"0\n")


if "JUDGE_SERVE" in os.environ:
    serve()
else:
    check()
