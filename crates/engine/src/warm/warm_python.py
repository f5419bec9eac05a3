"""Forks once for each trial. Arguments: the program, and a seccomp filter in hexadecimal."""
import sys


def serve(path: str, seccomp: bytes) -> "tuple[object, object]":
    """Returns, in a confined child, the program's code and its module."""
    import ctypes
    import gc
    import os
    import re

    class Filter(ctypes.Structure):
        _fields_ = [("length", ctypes.c_ushort), ("steps", ctypes.c_char_p)]

    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec")
    # Only modules that keep no state which a fork would share, and only from outside the program's folder.
    common = "array ast bisect collections copy dataclasses decimal fractions functools heapq itertools json math operator queue string typing"
    for name in common.split():
        if re.search(rb"\b" + name.encode() + rb"\b", source) and not os.path.exists(os.path.join(os.path.dirname(path), name + ".py")):
            __import__(name)
    confine, program = ctypes.CDLL(None).prctl, Filter(len(seccomp) // 8, seccomp)
    set_seccomp, filter_mode, pointer = 22, ctypes.c_ulong(2), ctypes.byref(program)
    module = type(sys)("__main__")
    module.__file__ = path
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path]
    if hasattr(gc, "freeze"):
        gc.freeze()
    os.write(4, b"0\n")
    while os.read(3, 1):
        child = os.fork()
        if child == 0:
            os.closerange(3, 5)
            if seccomp and confine(set_seccomp, filter_mode, pointer) != 0:
                os._exit(125)
            return code, module
        status = os.waitpid(child, 0)[1]
        os.write(4, b"%d\n" % (os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)))
    os._exit(0)


def finish(module: object, status: int) -> None:
    """Ends as the interpreter would, but for the slow teardown of every module."""
    import os

    if sys.implementation.name != "cpython":
        # Without reference counts, only a real exit flushes the program's own files.
        sys.exit(status)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            pass
    # Files that the program opened on descriptor 1 flush when they are dropped.
    vars(module).clear()
    os._exit(status)


def main() -> None:
    # The current folder is not the program's, and must not shadow a module.
    sys.path[:] = [folder for folder in sys.path if folder]
    code, module = serve(sys.argv[1], bytes.fromhex(sys.argv[2]))
    keep_alive, sys.modules["__main__"] = sys.modules["__main__"], module
    status = 0
    try:
        exec(code, vars(module))
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    finish(module, status & 255)
    del keep_alive


main()
