"""The values of a spec's expressions. An expression is a list: its operation, and then its operands."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

Json = Any
Value = Any


class Illegal(Exception):
    pass


def need(holds: object, complaint: str) -> None:
    if not holds:
        raise Illegal(complaint)


class Table(NamedTuple):
    """A grid or a polygon, row after row."""

    cells: Any
    columns: int


class Seen:
    """The values that a name has had."""

    def __init__(self, items: list[Value]) -> None:
        self.items: list[Value] = []
        self.counts: Counter[Value] = Counter()
        for item in items:
            self.add(item)

    def add(self, item: Value) -> None:
        self.items.append(item)
        if not isinstance(item, dict):
            self.counts[item] += 1

    def keep(self, length: int) -> None:
        while len(self.items) > length:
            item = self.items.pop()
            if not isinstance(item, dict):
                self.counts -= Counter([item])


# A map is a tree of small dicts, so that a changed copy shares nearly all of it.
LEVELS = (0, 4, 8, 12)


def put(tree: Value, key: Value, number: int, level: int = 0) -> Value:
    if level == len(LEVELS):
        return {**tree, key: number}
    branch = hash(key) >> LEVELS[level] & 15
    return {**tree, branch: put(tree.get(branch, {}), key, number, level + 1)}


def lookup(tree: Value, key: Value) -> Value:
    for shift in LEVELS:
        tree = tree.get(hash(key) >> shift & 15, {})
    return tree.get(key, 0)


def is_prime(number: int) -> bool:
    """Miller and Rabin's test. These bases decide every number below 2^64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if number <= bases[-1]:
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(base, odd, number) == 1 or any(pow(base, odd << step, number) == number - 1 for step in range(twos))
        for base in bases
    )


def is_square(number: int) -> bool:
    return number >= 0 and math.isqrt(number) ** 2 == number


def factors(number: int) -> int:
    count, divisor = 0, 2
    while divisor**3 <= number:
        if number % divisor == 0:
            number, count = number // divisor, count + 1
        else:
            divisor += 1
    return count + (0 if number < 2 else 2 - is_prime(number))


def cells(table: Value) -> Value:
    return table.cells if isinstance(table, Table) else table.items if isinstance(table, Seen) else table


def element(table: Value, at: int, column: int | None = None) -> Value:
    if column is not None:
        columns = table.columns if isinstance(table, Table) else len(table)
        need(1 <= column <= columns, "there is no such column")
        at = (at - 1) * columns + column
    need(1 <= at <= len(cells(table)), "there is no such position")
    return cells(table)[at - 1]


def count(table: Value, wanted: Value) -> int:
    if isinstance(table, Seen):
        return table.counts[wanted]
    if isinstance(cells(table), str):
        return int(cells(table).count(str(wanted))) if len(str(wanted)) == 1 else 0
    return int(cells(table).count(wanted))


def power(base: int, exponent: int) -> Value:
    need(0 <= exponent and (abs(base) < 2 or exponent < 128), "a power is out of range")
    return base**exponent


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "Equal": operator.eq,
    "Unequal": operator.ne,
    "Less": operator.lt,
    "AtMost": operator.le,
    "Greater": operator.gt,
    "AtLeast": operator.ge,
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": operator.floordiv,
    "Remainder": operator.mod,
    "Power": power,
    "Not": operator.not_,
    "Abs": abs,
    "Gcd": math.gcd,
    "IsPrime": is_prime,
    "IsSquare": is_square,
    "Len": lambda table: len(cells(table)),
    "Sum": lambda table: sum(cells(table)),
    "Min": lambda *values: min(values if len(values) > 1 else cells(values[0])),
    "Max": lambda *values: max(values if len(values) > 1 else cells(values[0])),
    "Count": count,
    "Element": element,
    "Lookup": lookup,
    "Put": put,
    "Different": lambda *values: len(set().union(*map(cells, values))),
    "Factors": factors,
    "Number": int,
}


def evaluate(expression: Json, slots: list[Value]) -> Value:
    name, *operands = expression
    if name == "int":
        return int(operands[0])
    if name in ("slot", "previous"):
        value = slots[operands[0]]
        need(value is not None or name == "previous", "there are no values here to choose from")
        return evaluate(operands[1], slots) if value is None else value
    if name in FUNCTIONS:
        try:
            return FUNCTIONS[name](*[evaluate(operand, slots) for operand in operands])
        except (ValueError, ZeroDivisionError) as error:
            raise Illegal(str(error)) from error
    if name in ("And", "Or"):
        return (all if name == "And" else any)(evaluate(operand, slots) for operand in operands)
    if name == "If":
        return evaluate(operands[1 if evaluate(operands[0], slots) else 2], slots)
    if name in ("All", "Any"):

        def holds(number: int) -> Value:
            slots[operands[0][1]] = number
            return evaluate(operands[3], slots)

        numbers = range(evaluate(operands[1], slots), evaluate(operands[2], slots) + 1)
        return (all if name == "All" else any)(map(holds, numbers))
    if name == "decimal":
        return Fraction(int(operands[0]), 10 ** operands[1])
    return operands[0] if name == "text" else {} if name == "empty" else None
