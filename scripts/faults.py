"""Finds the places in a GPU program's text where a known kind of fault can be planted."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        """Keeps every later line at its number, so that findings can be compared."""
        kept_lines = "\n" * text.count("\n", self.start, self.end)
        return text[: self.start] + self.replacement + kept_lines + text[self.end :]


GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
OPERAND = rf"(?:[\w.]|->|::|\[\w+\]|{GROUP})+"
PRODUCT = rf"{OPERAND}(?:\s*\*\s*{OPERAND})*"
SUM = rf"{PRODUCT}(?:\s*[-+/]\s*{PRODUCT})*"


def without_comments(text: str) -> str:
    def blank(comment: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", comment[0])

    return re.sub(r"//[^\n]*|/\*.*?\*/", blank, text, flags=re.DOTALL)


def dropped_guards(text: str) -> Iterator[Edit]:
    """The first test that keeps a global thread index below a limit always passes."""
    for index in re.finditer(r"(\w+)\s*=(?=[^;,]*lockIdx)(?=[^;,]*hreadIdx)[^;,]*[;,]", text):
        function_end = text.find("\n}", index.end())
        for test in re.compile(rf"\bif\s*({GROUP})").finditer(text, index.end(), function_end):
            leaves = re.compile(r"\s*\{?\s*return\s*;").match(text, test.end())
            relation, joint, passes = (">=", r"\|\|", "false") if leaves else ("<", "&&", "true")
            guard = re.search(
                rf"(?:\(|{joint})\s*({index[1]}\s*{relation}\s*{SUM})\s*(?:\)|{joint})", test[1]
            )
            if guard:
                yield Edit(test.start(1) + guard.start(1), test.start(1) + guard.end(1), passes)
                break


REAL = r"(?:\(\s*(?:float|double)\s*\)\s*)?"
CEILINGS = (
    rf"\(\s*(?P<n>{SUM}?)\s*\+\s*\(?\s*(?P<b>{PRODUCT})\s*-\s*1\s*\)?\s*\)\s*/\s*(?P=b)(?![\w.])",
    rf"\(\s*(?P<n>{SUM}?)\s*\+\s*(?:7|15|31|63|127|255|511|1023)\s*\)\s*/\s*(?P<b>\d+)\b",
    rf"\(\s*(?P<n>{SUM}?)\s*-\s*1\s*\)\s*/\s*(?P<b>{OPERAND})\s*\+\s*1\b",
    rf"(?<=[=(,<])\s*(?P<n>[\w.]+)\s*/\s*(?P<b>[\w.]+)\s*\+\s*1\b",
    rf"(?:std::)?\bceilf?\s*\(\s*{REAL}(?P<n>[\w.]+)\s*/\s*{REAL}(?P<b>[A-Za-z_][\w.]*)\s*\)",
    rf"\b(?:\w+::)*(?i:i?div_?up|ceil_?div|div_?ceil)\s*\(\s*(?P<n>{SUM})\s*,\s*(?P<b>{SUM})\s*\)",
)


def floored_grids(text: str) -> Iterator[Edit]:
    """A count of blocks is rounded down instead of up."""
    for line in re.finditer(r"(?im)^(?!\s*#)(?=.*(?:<<<|dim3|grid|blocks|GGL)).*$", text):
        for ceiling in CEILINGS:
            for match in re.finditer(ceiling, line[0]):
                start = line.start() + match.start()
                yield Edit(start, start + len(match[0]), f"(({match['n']}) / ({match['b']}))")


def removed_waits(text: str) -> Iterator[Edit]:
    """The wait that stands right before a timer is stopped, or read, is gone."""
    wait = rf"(?:hip|cuda)(?:Device|Stream|Event)Synchronize\s*{GROUP}"
    stop = (
        r"\b(?:end|stop)\w*\s*=[^;]*(?:now|clock|time)\w*\s*\(|gettimeofday\s*\(\s*&(?:end|stop)"
        r"|sdkStopTimer|EventElapsedTime"
    )
    for match in re.finditer(rf"(?m)^\s*(\w+\s*\(\s*{wait}\s*\)|{wait})\s*;[^;{{}}]*?(?:{stop})", text):
        yield Edit(match.start(1), match.end(1), "(void)0")


@dataclass(frozen=True)
class Fault:
    name: str
    checks: str
    """Those that may report it."""
    find_edits: Callable[[str], Iterator[Edit]]
    overruns: bool = False


FAULTS = (
    Fault("dropped guard", "missing-bounds-check,out-of-bounds", dropped_guards, overruns=True),
    Fault("floored grid", "grid-floor-division", floored_grids),
    Fault("removed wait", "async-timing", removed_waits),
)
