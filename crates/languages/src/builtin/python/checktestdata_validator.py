"""Runs the Checktestdata script beside it as a Kattis validator. Given --is-installed, it says only whether it can."""

import importlib
import sys
from pathlib import Path

command = importlib.import_module("checktestdata.pyctd")
if sys.argv[1:] == ["--is-installed"]:
    sys.exit(42)
sys.argv = [sys.argv[0], str(Path(__file__).with_name("script.ctd"))]
command.main()
sys.exit(42)
