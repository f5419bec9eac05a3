"""Calls a submission's function. Standard input has two lines of JSON: what to call, and the arguments."""

from __future__ import annotations
import __future__

import ast
import json
import os
import sys

# Importing `typing` would add to the time of every test.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# What LeetCode imports for a `class Solution`.
MODULES = "bisect collections copy functools heapq itertools math operator random re string sys"
STARRED = "typing collections heapq bisect itertools functools math string"


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None, right: TreeNode | None = None) -> None:
        self.val, self.left, self.right = val, left, right


class NotJson(Exception):
    """Its text stands for a result that JSON cannot hold."""


class NoInput(BaseException):
    """Ends a loop at the top level that asks for input until it gets some."""


def reply(text: str) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            pass
    left = memoryview(f"\n\x1e{text}\x1e\n".encode(errors="replace"))
    while left:
        left = left[os.write(1, left) :]
    os._exit(0)


def fail(error: BaseException) -> NoReturn:
    """Ends with a trace that has only the submission's own lines."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
    raise SystemExit(1)


def no_input(*_: object) -> NoReturn:
    raise NoInput


def import_as_leetcode(used: set[str], scope: dict[str, Any]) -> None:
    missing = used - set(dir(__import__("builtins"))) - set(scope)
    for name in missing & set(MODULES.split()):
        scope[name] = __import__(name)
    for module in map(__import__, STARRED.split() if missing - set(scope) else []):
        scope.update({name: getattr(module, name) for name in missing - set(scope) if hasattr(module, name)})


def load(path: str, names: list[str]) -> dict[str, Any]:
    """Runs the file statement by statement, so that one which fails costs nothing else."""
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    # In a search, the server offers to add its probes.
    tree = getattr(sys.modules["builtins"], "_judge_traced", lambda plain: plain)(tree)
    module = sys.modules["solution"] = type(sys)("solution")
    scope = vars(module)
    scope.update(__file__=path, ListNode=ListNode, TreeNode=TreeNode, input=no_input)
    if any(isinstance(node, ast.ClassDef) and node.name == "Solution" for node in tree.body):
        found = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        import_as_leetcode({node.id for node in found} - {node.id for node in found if isinstance(node.ctx, ast.Store)}, scope)
    for statement in tree.body:
        # The author's own trials of the function could hang, or leave something behind.
        words = (getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(statement))
        if isinstance(statement, (ast.Expr, ast.Assert)) and any(word in names for word in words):
            continue
        try:
            exec(compile(ast.Module([statement], []), path, "exec", __future__.annotations.compiler_flag), scope)  # noqa: S102
        except NoInput:
            pass
        except BaseException as error:  # noqa: BLE001
            os.write(2, f"(line {statement.lineno} was passed over after {type(error).__name__}: {error})\n".encode(errors="replace"))
    if scope.get("input") is no_input:
        del scope["input"]
    return scope


def find(scope: dict[str, Any], names: list[str]) -> Any:
    for name in names:
        if hasattr(scope.get("Solution"), name):
            return getattr(scope["Solution"](), name)
        if callable(scope.get(name)):
            return scope[name]
    reply("missing")


def build(value: Any, kind: Any, scope: dict[str, Any]) -> Any:
    """`kind` is None where JSON's own value will do."""
    if kind is None or value is None:
        return value
    if kind[0] == "list":
        return [build(item, kind[1], scope) for item in value]
    if kind[0] == "tuple":
        return tuple(build(item, own, scope) for item, own in zip(value, kind[1:]))
    if kind[0] == "map":
        return {int(key) if kind[1] else key: build(item, kind[2], scope) for key, item in value.items()}
    nodes = [None if item is None else scope[kind[0]](item) for item in value]
    rest = iter(nodes[1:])
    for node in (node for node in nodes if node is not None):
        for link in ["next"] if kind[0] == "ListNode" else ["left", "right"]:
            setattr(node, link, next(rest, None))
    return nodes[0] if nodes else None


def plain(value: Any) -> Any:
    """A list for what JSON does not know."""
    if hasattr(value, "__next__"):
        try:
            return list(value)
        except Exception as error:  # noqa: BLE001
            fail(error)
    if hasattr(value, "tolist"):
        return value.tolist()
    links = ["left", "right"] if hasattr(value, "left") else ["next"]
    if not all(hasattr(value, name) for name in ["val", *links]):
        raise NotJson(f"a value of type {type(value).__name__}")
    nodes, seen = [value], set()
    for node in (node for node in nodes if node is not None):
        if id(node) in seen and (len(links) == 1 or len(nodes) > 4_000_000):
            raise NotJson("nodes that form a cycle")
        seen.add(id(node))
        nodes.extend(getattr(node, link, None) for link in links)
    return [getattr(node, "val", None) for node in (nodes if len(links) == 2 else nodes[:-1])]


def main() -> None:
    request, arguments = map(json.loads, sys.stdin.buffer.read().splitlines())
    scope = load(os.path.join(os.path.dirname(__file__), request["file"]), request["names"])
    try:
        function = find(scope, request["names"])
        if request["probe"]:
            probe(function, len(arguments))
        arguments = [build(value, kind, scope) for value, kind in zip(arguments, request["types"])]
        result = function(*arguments)
    except Exception as error:  # noqa: BLE001
        fail(error)
    try:
        text = json.dumps(result if request["changes"] < 0 else arguments[request["changes"]], default=plain, separators=(",", ":"))
    except NotJson as error:
        text = str(error)
    except (TypeError, ValueError, RecursionError):
        text = f"a {type(result).__name__} that cannot be written as JSON"
    reply(text)


def probe(function: Any, count: int) -> NoReturn:
    import inspect

    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        reply("count")
    reply("fits")


main()
