"""Rewrites a Python program to take the notes that trace.rs reads."""

from __future__ import annotations

import ast
import builtins
import os
import resource
import signal
import struct

# Importing `typing` would make every fork slower.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_SITES = 2000
# A comparison's operands are looked at only this often in a run.
MOST_LOOKS = 300
# Seconds of CPU time after which a traced run is cut short.
LONGEST_TRACE = 0.1


class Sampler:
    """Stands in for the counts of statements, and finds those at which time or memory goes."""

    def __init__(self, amounts: list[int], kilobytes: int, milliseconds: int) -> None:
        """Without `kilobytes`, it is time."""
        self.amounts, self.kilobytes, self.milliseconds, self.current = amounts, kilobytes, milliseconds, 0
        self.first = self.last = self.used(kilobytes > 0)
        if kilobytes:
            # No sample can be taken in the midst of one huge allocation, so that must fail.
            resource.setrlimit(resource.RLIMIT_DATA, (2048 * kilobytes + (64 << 20),) * 2)
        signal.signal(signal.SIGPROF, self.sample)
        signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)

    def __getitem__(self, site: int) -> int:
        self.current = site
        return 0

    def __setitem__(self, site: int, hits: int) -> None:
        pass

    def used(self, is_memory: bool) -> int:
        usage = resource.getrusage(resource.RUSAGE_SELF)
        return usage.ru_maxrss if is_memory else int((usage.ru_utime + usage.ru_stime) * 1e6)

    def sample(self, *_: object) -> None:
        now = self.used(self.kilobytes > 0)
        self.amounts[self.current] += now - self.last
        self.last = now
        if 0 < self.kilobytes <= now - self.first or self.used(False) > self.milliseconds * 1000:
            os._exit(0)


class Tracer(ast.NodeTransformer):
    """Counts each statement, and passes the operands of each comparison through `left` and `right`."""

    def __init__(self) -> None:
        self.lines: list[int] = []
        self.hits = [0] * MOST_SITES
        self.pending: dict[int, Any] = {}
        # For each comparison: its relations, and its nearest operands.
        self.compared: dict[int, list[Any]] = {}
        self.is_on = False
        self.sampler: Sampler | None = None
        # An edited source, to be run in the place of the program's.
        self.edited = b""
        vars(builtins).update(_judge_hits=self.hits, _judge_left=self.left, _judge_right=self.right, _judge_traced=self.traced)

    def traced(self, tree: ast.Module) -> ast.Module:
        """The driver of a function calls this too."""
        if self.edited:
            return ast.parse(self.edited)
        if self.is_on:
            self.lines.clear()
            ast.fix_missing_locations(self.visit(tree))
        return tree

    def site(self, node: ast.stmt | ast.expr) -> ast.Constant:
        self.lines.append(node.lineno)
        return ast.Constant(min(len(self.lines), MOST_SITES) - 1)

    def counted(self, statement: ast.stmt) -> list[ast.stmt]:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if is_text or isinstance(statement, ast.ImportFrom):
            return [statement]
        counter = ast.Subscript(ast.Name("_judge_hits", ast.Load()), self.site(statement), ast.Store())
        return [ast.copy_location(ast.AugAssign(counter, ast.Add(), ast.Constant(1)), statement), statement]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for name in ("body", "orelse", "finalbody"):
            if isinstance(getattr(node, name, None), list):
                setattr(node, name, [new for statement in getattr(node, name) for new in self.counted(statement)])
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        for at, operator in enumerate(node.ops):
            if not isinstance(operator, (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
                site = self.site(node)
                for side, name in enumerate(["_judge_left", "_judge_right"], at):
                    operands[side] = ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [site, operands[side]], []), node)
        node.left, *node.comparators = operands
        return node

    def left(self, site: int, value: Any) -> Any:
        self.pending[site] = value
        return value

    def right(self, site: int, value: Any) -> Any:
        self.hits[site] += 1
        if self.hits[site] <= MOST_LOOKS:
            a, b = self.pending.get(site), value
            if type(a) is type(b) is str or type(a) is type(b) is list:
                # Sequences are compared at the first place where they differ.
                a, b = next(((x, y) for x, y in zip(a[:50], b) if x != y), (len(a), len(b)))
                a, b = (ord(x) if type(x) is str and len(x) == 1 else x for x in (a, b))
            if isinstance(a, (int, float)) and isinstance(b, (int, float)) and -9e18 < a < 9e18 and -9e18 < b < 9e18:
                seen = self.compared.setdefault(site, [0, 0, 0])
                seen[0] |= 1 if a < b else 2 if a == b else 4
                if a != b and (seen[1] == seen[2] or abs(a - b) < abs(seen[1] - seen[2])):
                    seen[1:] = int(a), int(b)
        return value

    def start(self) -> None:
        self.is_on = True
        signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_TRACE)

    def start_sampling(self, kilobytes: int, milliseconds: int) -> None:
        self.is_on, self.sampler = True, Sampler(self.hits, kilobytes, milliseconds)
        vars(builtins).update(_judge_hits=self.sampler, _judge_left=lambda _, value: value, _judge_right=lambda _, value: value)

    def stop(self, is_cut: bool = False, has_failed: bool = False) -> None:
        if self.sampler:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.hits[self.sampler.current] += self.sampler.kilobytes * has_failed
        if self.is_on:
            self.is_on = False
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            notes = []
            for site, (line, hits) in enumerate(zip(self.lines, self.hits)):
                if hits:
                    relations, left, right = self.compared.get(site, (0, 0, 0))
                    notes.append(struct.pack("=IIQqq", line << 12 | site, relations, hits, left, right))
                    self.hits[site] = 0
            self.compared.clear()
            self.pending.clear()
            os.pwrite(5, struct.pack("=II", len(notes), is_cut) + b"".join(notes), 0)
