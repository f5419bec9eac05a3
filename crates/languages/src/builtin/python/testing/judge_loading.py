"""Imports a student's modules so that partial work earns its part, and stands in for whatever is not written yet.

The same stand-ins let the teacher's tests be listed before there is any student's code.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import os
import re
import sys
import traceback
from collections.abc import Sequence
from importlib import machinery
from types import ModuleType
from typing import Any

from judge_watching import Watcher

OPERATORS = (
    "call getitem setitem contains len neg abs int float round eq ne lt le gt ge instancecheck "
    "add sub mul truediv floordiv mod pow and or radd rsub rmul rtruediv ror enter exit"
)


class Unwritten:
    """Stands for a name that a module lacks. A test that uses it fails, even if it catches what that raises."""

    loader: Loader
    # The name of one that the current test has used.
    used: str | None = None

    def __init__(self, module: str, name: str) -> None:
        self.__name__ = name
        self._title = f"{module}.{name}" if module else name

    def _use(self, *_: object, **__: object) -> Any:
        if self.loader.is_loading:
            return self
        Unwritten.used = self._title
        raise NameError(f"`{self._title}` is not defined")

    def __getattr__(self, name: str) -> Any:
        # Frameworks look for marks of their own on everything in a module.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self._use()

    def __bool__(self) -> bool:
        return self._use() is self

    def __iter__(self) -> Any:
        self._use()
        raise TypeError(f"which tests there are depends on `{self._title}`, which students write")

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (type(self.__name__, (), {}),)

    def __repr__(self) -> str:
        return self._title


for operator in OPERATORS.split():
    setattr(Unwritten, f"__{operator}__", Unwritten._use)


def causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain


def bound_by(node: ast.AST) -> str | None:
    """The name that a piece of code may define, or `*` if that could be any."""
    if isinstance(node, ast.alias):
        return (node.asname or node.name).split(".")[0]
    if isinstance(node, ast.Name):
        is_indirect = node.id in ["exec", "globals", "vars", "setattr", "builtins"]
        return "*" if is_indirect else node.id if isinstance(node.ctx, ast.Store) else None
    return node.name if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)) else None


class Loader:
    """Both the finder and the loader of the student's modules, and of the stand-ins for whole modules."""

    def __init__(self, root: str, students: set[str], watcher: Watcher, wanted: list[str] | None) -> None:
        self.root = root
        self.students = students
        self.watcher = watcher
        self.is_listing = wanted is None
        self.may_be_absent = {path.replace("/", ".") for path in wanted or []}
        self.absent: list[str] = []
        # Until the first test starts. A module that a test imports itself is left to behave as it does.
        self.is_loading = True
        self.lends_names = self.is_listing
        self.hollows_stubs = False
        self.passed_over: list[str] = []
        Unwritten.loader = self

    def install(self) -> None:
        # As `python -m` does, and as the settings of a project with its code in `src` do.
        sys.path[0] = self.root
        folders = sorted({os.path.dirname(path) for path in self.students}, key=len)
        packages = {os.path.dirname(path) for path in self.students if path.endswith("/__init__.py")}
        above = [os.path.dirname(folder) for folder in folders]
        sys.path.extend(folder for folder in dict.fromkeys(folders + above) if folder not in packages and folder.startswith(f"{self.root}/"))
        sys.meta_path.insert(sys.meta_path.index(machinery.PathFinder), self)

    def forget_project(self) -> None:
        for name, module in list(sys.modules.items()):
            if name in self.absent or str(getattr(module, "__dict__", {}).get("__file__")).startswith(f"{self.root}/"):
                del sys.modules[name]
        self.passed_over.clear()
        self.is_loading = True

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> machinery.ModuleSpec | None:
        spec = machinery.PathFinder.find_spec(name, path)
        loader: Any = self
        if spec is None and (name in self.absent or name.rpartition(".")[0] in self.absent):
            self.absent.append(name)
            return machinery.ModuleSpec(name, loader, is_package=True)
        if spec and spec.origin in self.students and self.is_loading:
            spec.loader = loader
        return spec

    def create_module(self, spec: machinery.ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = vars(module).get("__file__")
        if path and not self.hollows_stubs:
            with self.watcher.importing():
                self.execute(path, module)
        if self.lends_names or not path:
            vars(module).setdefault("__getattr__", lambda name: self.lend(module, name))

    def execute(self, path: str, module: ModuleType) -> None:
        """A statement at the top that fails, asks for input or exits is passed over, unless it is an import."""
        with open(path, "rb") as file:
            statements = ast.parse(file.read(), path).body
        futures = [part for part in statements if isinstance(part, ast.ImportFrom) and part.module == "__future__"]
        while statements:
            try:
                exec(compile(ast.Module(statements, []), path, "exec", dont_inherit=True), vars(module))  # noqa: S102
                return
            except BaseException as error:
                lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
                if not lines or isinstance(error, (ImportError, MemoryError)):
                    raise
                place = f"{os.path.relpath(path, self.root)}:{lines[0]}"
                self.passed_over.append(f"{place} was passed over when the file was imported: it raises {type(error).__name__}")
                rest = [part for part in statements if (part.end_lineno or 0) > lines[0] and part.lineno > lines[0]]
                statements = [*futures, *rest] if rest else []

    def lend(self, module: ModuleType, name: str) -> Unwritten:
        is_submodule = machinery.PathFinder.find_spec(name, vars(module).get("__path__", [])) is not None
        is_for_student = sys._getframe(2).f_code.co_filename in self.students
        if name.startswith(("__", "pytest")) or is_submodule or is_for_student or not self.is_loading and "__file__" in vars(module):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return Unwritten(module.__name__, name)

    def make_up_for(self, error: BaseException) -> bool:
        """Says whether it has found a new way to get past an error in loading the tests."""
        for cause in causes(error):
            module = cause.name if isinstance(cause, ModuleNotFoundError) else None
            is_allowed = self.is_listing or any(f"{name}.".startswith(f"{module}.") for name in self.may_be_absent)
            if module and is_allowed and module not in self.absent:
                self.absent.append(module)
                return True
            name = self.missing_name(cause)
            if name and not self.lends_names:
                self.lends_names = True
                return True
            # `from … import *` cannot be lent a name.
            if name and isinstance(cause, NameError) and not hasattr(builtins, name) and self.is_under_star(cause):
                setattr(builtins, name, Unwritten("", name))
                return True
        if self.is_listing and self.students and not self.hollows_stubs:
            self.hollows_stubs = True
            return True
        return False

    def raising_file(self, error: BaseException) -> str:
        """The innermost of the project's files that an error came through."""
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        return next((file for file in reversed(files) if file.startswith(f"{self.root}/")), "")

    def is_under_star(self, error: BaseException) -> bool:
        path = self.raising_file(error)
        if not path or path in self.students:
            return False
        with open(path, "rb") as file:
            return re.search(rb"\bimport\s*\*", file.read()) is not None

    def is_from_student(self, error: BaseException) -> bool:
        return self.raising_file(error) in self.students

    def is_teachers_want(self, error: BaseException) -> bool:
        """Whether a test imports what neither the machine nor the student was to provide."""
        if not isinstance(error, ModuleNotFoundError) or not self.raising_file(error) or self.is_from_student(error):
            return False
        top = str(error.name).split(".")[0]
        is_students = any(top in os.path.splitext(path[len(self.root) :])[0].split("/") for path in self.students)
        return not is_students and top not in self.may_be_absent

    def is_teachers_slip(self, error: BaseException) -> bool:
        """Whether a file of the teacher's uses a name that it has no way to get from a submission."""
        name = self.missing_name(error) if type(error) is NameError else None
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        path = self.raising_file(error)
        if not name or not path or path in self.students or frames[-1].f_code.co_filename != path:
            return False
        with open(path, "rb") as file:
            return not any(bound_by(node) in [name, "*"] for node in ast.walk(ast.parse(file.read())))

    def missing_name(self, error: BaseException) -> str | None:
        if not isinstance(error, (ImportError, AttributeError, NameError)):
            return None
        found = re.search(r"(?:import name|has no attribute|^name) '(\w+)'", str(error))
        return found[1] if found and "'NoneType'" not in str(error) else None

    def unwritten_in(self, function: Any) -> str | None:
        """A test may name what is not written without using it, as in `assert f is not None`."""
        if not self.lends_names or not callable(function):
            return None
        function = inspect.unwrap(function)
        names = getattr(getattr(function, "__code__", None), "co_names", [])
        values = (getattr(function, "__globals__", {}).get(name) for name in names)
        return next((repr(value) for value in values if type(value) is Unwritten), None)

    def wanted(self) -> list[str]:
        leaves = (name for name in self.absent if not any(other.startswith(f"{name}.") for other in self.absent))
        return sorted({name.replace(".", "/") for name in leaves})

    def reserved(self, sources: list[str]) -> list[str]:
        named = {name for text in sources for name in re.findall(r"(?m)^\s*(?:import|from) (\w+)", text)}
        origins = {name: getattr(getattr(sys.modules.get(name), "__spec__", None), "origin", None) for name in named}
        return sorted(name for name, origin in origins.items() if origin and not origin.startswith(f"{self.root}/"))
