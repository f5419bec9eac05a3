"""Runs a Python program once for each trial, in a fork.

Arguments: the program, the text of judge_tracing.py, a seccomp filter in hexadecimal, and the program's own arguments.
A fork costs more than most trials do. So one fork takes many trials in a row, if the program can leave nothing behind.
"""

from __future__ import annotations

import sys

# The current folder is not the program's, and must not shadow a module.
sys.path[:] = [folder for folder in sys.path if folder]

import ast
import gc
import os
import signal
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType
    from typing import NoReturn

REQUESTS, REPLIES = 3, 4
# What request.rs writes.
REQUEST = struct.Struct("=5I")
HITS, TIME, MEMORY = 1, 2, 3
# Modules with nothing to set, but for what `renew` sets anew.
STATELESS = {"__future__", "array", "bisect", "collections", "copy", "fractions", "functools", "heapq", "itertools", "math"}
STATELESS |= {"operator", "pprint", "queue", "re", "string", "sys", "time", "typing"}
# Modules that keep no state which forks would share.
PRELOADED = STATELESS | {"dataclasses", "decimal", "json"}
# A program that has one of these words may start a process, or reach past its own module.
FORKING = (b"fork", b"system", b"popen", b"spawn", b"subprocess", b"multiprocessing", b"concurrent")
MEDDLING = (b"builtins", b"__import__", b"setattr", b"modules", b"settrace", b"setprofile", b"hook", b"sys.path", b"sys.argv")
TRIALS_IN_A_FORK = 500
IS_CPYTHON = sys.implementation.name == "cpython"
real_exit = os._exit


def imports(tree: ast.Module) -> dict[str, str]:
    """The module that each imported name comes from."""
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                module = (getattr(node, "module", None) or alias.name).split(".")[0]
                found[module] = found[alias.asname or alias.name] = module
    return found


def changes_a_module(tree: ast.Module, imported: dict[str, str]) -> bool:
    stores = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load))
    return any(getattr(part, "id", None) in imported for node in stores for part in ast.walk(node))


def confiner(seccomp: bytes) -> Callable[[], object]:
    """A function that takes away the right to start processes, which only the server needs."""
    import ctypes

    class Filter(ctypes.Structure):
        _fields_ = [("length", ctypes.c_ushort), ("steps", ctypes.c_char_p)]

    prctl, program, set_seccomp, filter_mode = ctypes.CDLL(None).prctl, Filter(len(seccomp) // 8, seccomp), 22, ctypes.c_ulong(2)
    return lambda: prctl(set_seccomp, filter_mode, ctypes.byref(program)) == 0 or real_exit(125)


def run(code: CodeType) -> int:
    """Runs the program, and ends as the interpreter would, but for the slow teardown of every module."""
    module: ModuleType = type(sys)("__main__")
    module.__file__, sys.modules["__main__"], status = code.co_filename, module, 0
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException as error:  # noqa: BLE001
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    if not IS_CPYTHON:
        # Without reference counts, only a real exit flushes the program's own files.
        sys.exit(status & 255)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except (AttributeError, OSError, ValueError):
            pass
    # Files that the program opened on descriptor 1 flush when they are dropped.
    vars(module).clear()
    return status & 255


class Server:
    def __init__(self, path: str, tracing: str, seccomp: str) -> None:
        with open(path, "rb") as file:
            source = file.read()
        scope: dict[str, type] = {}
        exec(tracing, scope)  # noqa: S102
        tree, self.tracer, folder = ast.parse(source, path), scope["Tracer"](), os.path.dirname(path)
        imported = imports(tree)
        modules = {name for name in imported.values() if not os.path.exists(os.path.join(folder, name + ".py"))}
        for name in modules & PRELOADED:
            __import__(name)
        is_tidy = set(imported.values()) <= modules & STATELESS and not any(word in source for word in MEDDLING)
        self.is_reusable = IS_CPYTHON and is_tidy and not changes_a_module(tree, imported)
        self.confine = confiner(bytes.fromhex(seccomp)) if seccomp and any(word in source for word in FORKING) else None
        self.plain = self.traced = compile(source, path, "exec", dont_inherit=True)
        self.has_driver = os.path.basename(path).startswith("judge_")
        self.edited = (b"", self.plain)
        if IS_CPYTHON and not self.has_driver:
            self.tracer.is_on = True
            self.traced = compile(self.tracer.traced(tree), path, "exec", dont_inherit=True)
            self.tracer.is_on = False
        self.streams, self.recursion_limit = [os.dup(number) for number in range(3)], sys.getrecursionlimit()
        sys.path.insert(0, folder)

    def leave(self, status: int, is_cut: bool = False) -> NoReturn:
        self.tracer.stop(is_cut, status != 0)
        real_exit(status)

    def renew(self) -> None:
        sys.stdin = sys.__stdin__ = sys.stdout = sys.__stdout__ = None  # type: ignore[misc]
        for number, copy in enumerate(self.streams):
            os.dup2(copy, number)
        streams = [open(number, mode, encoding="utf-8", newline="\n", closefd=False) for number, mode in enumerate("rw")]  # noqa: SIM115
        sys.stdin, sys.stdout = sys.__stdin__, sys.__stdout__ = streams  # type: ignore[misc, assignment]
        sys.setrecursionlimit(self.recursion_limit)

    def code_of(self, text: bytes) -> CodeType:
        """A driver reads the program itself, and gets an edited one from the tracer."""
        self.tracer.edited = text
        if text and not self.has_driver and text != self.edited[0]:
            try:
                self.edited = (text, compile(text, self.plain.co_filename, "exec", dont_inherit=True))
            except SyntaxError:
                return compile("raise SystemExit(1)", "", "exec")
        return self.edited[1] if text else self.plain

    def take_trials(self) -> NoReturn:
        """The last trial of a fork is reported by its exit status."""
        if self.confine:
            self.confine()
        for left in reversed(range(TRIALS_IN_A_FORK if self.is_reusable else 1)):
            notes, _, milliseconds, kilobytes, length = REQUEST.unpack(os.read(REQUESTS, REQUEST.size) or real_exit(0))
            text = b""
            while len(text) < length:
                text += os.read(REQUESTS, length - len(text)) or real_exit(0)
            code = self.code_of(text)
            if notes == HITS and IS_CPYTHON:
                self.tracer.start()
            elif notes and IS_CPYTHON:
                self.tracer.start_sampling(kilobytes * (notes == MEMORY), milliseconds)
            elif milliseconds:
                # Its signal ends the fork, whatever the program is doing.
                signal.setitimer(signal.ITIMER_PROF, milliseconds / 1000)
            status = run(self.traced if notes else code)
            if milliseconds:
                signal.setitimer(signal.ITIMER_PROF, 0)
            if not left or notes > HITS:
                break
            self.tracer.stop()
            self.renew()
            os.write(REPLIES, b"%d\n" % status)
        self.leave(status)

    def serve(self) -> NoReturn:
        os._exit = self.leave
        signal.signal(signal.SIGVTALRM, lambda *_: self.leave(0, is_cut=True))
        if IS_CPYTHON:
            gc.freeze()
        status = 0
        while True:
            os.write(REPLIES, b"%d\n" % (os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)))
            status = os.waitpid(os.fork() or self.take_trials(), 0)[1]


# Each trial has a `__main__` of its own.
keep_alive = sys.modules["__main__"]
server = Server(*sys.argv[1:4])
sys.argv = [sys.argv[1], *sys.argv[4:]]
server.serve()
