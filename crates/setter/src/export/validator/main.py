"""An input validator: it exits with 42 if standard input keeps to input.spec, and else with 43.

It follows spec.json, which `judge gen --format kattis` compiled from input.spec. After a change to that, export again.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from expressions import Illegal, Json, Seen, Value, evaluate, need
from kinds import READERS, Cursor, Frame


class Reader:
    def __init__(self, spec: Json, text: str) -> None:
        self.spec, self.cursor = spec, Cursor(text)
        self.slots: list[Value] = [None] * spec["slots"]
        self.collectors = {collector for _, collector in spec["collectors"]}
        self.sets: dict[int, dict[Value, None]] = {}
        # The line that ends the nearest repetition, with the slot that says whether it comes next.
        self.ending: tuple[str, int] | None = None

    def value(self, expression: Json) -> Value:
        return evaluate(expression, self.slots)

    def assign(self, slot: int, value: Value) -> None:
        self.slots[slot] = value
        for watched, collector in self.spec["collectors"]:
            if watched == slot:
                self.slots[collector].add(value)

    def is_at(self, line: str) -> bool:
        return self.cursor.sees(line) if line else self.cursor.at == len(self.cursor.text)

    def block(self, block: Json) -> None:
        for slot, start in block["resets"]:
            self.slots[slot] = Seen([]) if slot in self.collectors else self.value(start)
        for node in block["nodes"]:
            getattr(self, node["do"])(node)
            if self.ending:
                self.slots[self.ending[1]] = self.is_at(self.ending[0])
        for slot, by, term in block["gathers"]:
            old, new = self.slots[slot], self.value(term)
            self.slots[slot] = (
                new if old is None else old + new if by == "Add" else (min if by == "Less" else max)(old, new)
            )

    def gap(self, _: Json) -> None:
        self.cursor.gap()

    def end(self, _: Json) -> None:
        self.cursor.end_line()

    def mark(self, node: Json) -> None:
        self.cursor.start_item()
        self.cursor.take(node["text"])

    def require(self, node: Json) -> None:
        need(self.value(node["condition"]), "a requirement does not hold")

    def let(self, node: Json) -> None:
        value = self.value(node["value"])
        self.assign(node["slot"], Seen(value.items) if isinstance(value, Seen) else value)

    def distinct(self, node: Json) -> None:
        key = tuple(map(self.value, node["terms"]))
        need(key not in self.sets[node["set"]], "this repeats an earlier one")
        self.sets[node["set"]][key] = None

    def field(self, node: Json) -> None:
        ranges = [(max(self.value(size["least"]), 0), self.value(size["most"])) for size in node["sizes"]]
        need(all(least <= most for least, most in ranges), "the values so far leave no legal size")
        free = node["sizes"][-1]["slot"] if ranges else None
        need(free is not None or all(map(self.value, node["needs"])), "the sizes leave no legal value")
        low, high = map(self.value, node["range"])
        frame = Frame([most for _, most in ranges], ranges[-1][0] if ranges else 0, low, high)
        try:
            value = READERS[node["kind"]["is"]](node["kind"], frame, self.cursor)
        except Illegal as why:
            raise Illegal(f"in {node['name']}, {why}" if node["name"] else why) from None
        need(node["among"] is None or self.slots[node["among"]].counts[value], "this is none of the earlier values")
        need(not any(self.slots[slot].counts[value] for slot in node["avoids"]), "this repeats an earlier one")
        if free is not None:
            self.slots[free] = len(value)
        self.assign(node["slot"], value)

    def repeat(self, node: Json) -> None:
        count, until, joint, outer = node["count"], node["until"], node["joint"], self.ending
        least, most, done = max(self.value(count["least"]), 0), self.value(count["most"]), 0
        self.sets.update({number: {} for number in node["sets"]})
        self.ending = outer if until is None or node["is_last"] is None else (until, node["is_last"])

        def ends() -> bool:
            if until is not None:
                return self.is_at(until)
            return self.cursor.sees(joint["close"] or "\n") if count["slot"] is not None else bool(done >= most)

        while not ends():
            need(done < most, f"expected no more than {most} repetitions")
            if joint and done and joint["per_line"] and done % joint["per_line"] == 0:
                self.cursor.end_line()
            elif joint and done:
                self.cursor.take(joint["separator"])
            for slot, keeper in node["previous"]:
                self.slots[keeper] = self.slots[slot] if done else None
            self.slots[node["index"]] = done = done + 1
            if node["is_last"] is not None:
                self.slots[node["is_last"]] = done == most
            self.block(node["body"])
        self.cursor.take(until or "")
        need(least <= done <= most, f"expected {least} to {most} repetitions")
        self.ending = outer
        if count["slot"] is not None:
            self.slots[count["slot"]] = done

    def choice(self, node: Json) -> None:
        if node["condition"]:
            self.block(node["arms"][0 if self.value(node["condition"]) else 1])
            return
        slots, place = self.slots.copy(), (self.cursor.at, self.cursor.is_gap_due, self.ending)
        seen = [(slots[slot], len(slots[slot].items)) for slot in self.collectors if slots[slot] is not None]
        sizes = {number: len(keys) for number, keys in self.sets.items()}
        for arm in node["arms"]:
            try:
                self.block(arm)
                return
            except Illegal:
                self.slots, (self.cursor.at, self.cursor.is_gap_due, self.ending) = slots.copy(), place
                for values, length in seen:
                    values.keep(length)
                for number, size in sizes.items():
                    while len(self.sets[number]) > size:
                        self.sets[number].popitem()
        raise Illegal("expected one of the lines that the spec lists")


def complaint(spec: Json, data: bytes) -> str | None:
    reader = Reader(spec, data.decode(errors="surrogateescape"))
    try:
        reader.block(spec["root"])
        need(reader.is_at(""), "expected the end of the input")
    except Illegal as why:
        line = reader.cursor.text.count("\n", 0, reader.cursor.at) + 1
        return f"near line {line}: {why}"
    return None


if __name__ == "__main__":
    found = complaint(json.loads(Path(__file__).with_name("spec.json").read_bytes()), sys.stdin.buffer.read())
    if found:
        print(found, file=sys.stderr)
    sys.exit(43 if found else 42)
