"""Holds the Chinese catalog complete: against itself, the C++ sources and the cases' reports."""

import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Iterator

from cases import OPT_IN, SOURCE, Case, Json, all_cases

Words = tuple[str, ...]

CATALOG = SOURCE / "tool/report/zh-CN.txt"
PROGRAM = ["analysis", "checks", "engine", "fixes", "runtime-verify", "support", "tool"]
# All the prose in these goes into reports.
WORDED = ("checks/", "fixes/", "analysis/obligations/", "analysis/frontend/portability/",
          "analysis/model/Budget.cpp", "runtime-verify/experiment/Judge.cpp",
          "runtime-verify/experiment/Faults.cpp", "tool/verify/RunVerdict.cpp",
          "runtime-verify/sim/observers/", "tool/report/Coverage.cpp", "tool/report/Port.cpp",
          "tool/report/Summary.cpp", "tool/report/TextReport.cpp")
SAID = {"message", "explanation", "advice", "risk", "requires", "assumes", "reasons"}

HOLE = re.compile(r"\{(.)\}")
COMMENT = r"//[^\n]*|/\*.*?\*/"
STRING = r'"(?:\\.|[^"\\\n])*"'
TOKEN = re.compile(rf"{COMMENT}|llvm_unreachable\({STRING}|'(?:\\.|[^'\\])'|((?:{STRING}\s*)+)",
                   re.DOTALL)
PLACEHOLDER = re.compile(r"\{\d+(?::\w+)?\}|%[.\dz]*[sdufg]|dcu-lint: |error=|\\n|\|")
QUOTED = re.compile(r"(?<![A-Za-z])'[^']*'")
# Not an axis, nor a part of a flag, a path or a qualified name.
PLAIN_WORD = re.compile(r"(?<![\w./:-])[a-z]{2,}(?![\w./(-]|::)", re.ASCII)
LOWERCASE_LIBRARIES = {"libhipcxx"}
PROSE = re.compile(r"\b(a|an|the|is|are|it|its|this|not|of|to|in|and|or) [a-z]|[a-z] here\b")
COMPILER_MESSAGE = re.compile(r":\d+: .*")


def words_of(text: str) -> Words:
    """A plural is its singular, since the sources add the `s` as they run."""
    return tuple(word.removesuffix("s") or word for word in re.findall(r"[A-Za-z_]+", text))


def read_catalog() -> list[tuple[str, str]]:
    lines = [line.partition(" => ") for line in CATALOG.read_text("utf-8").splitlines()
             if line and not line.startswith("# ")]
    return [(pattern, chinese) for patterns, _, chinese in lines
            for pattern in patterns.split(" | ")]


def source_fragments() -> Iterator[tuple[str, str]]:
    """Each file, with each run of text that its string literals have between placeholders."""
    for file in sorted(file for folder in PROGRAM for file in (SOURCE / folder).rglob("*")):
        if file.suffix in (".cpp", ".h"):
            for literals in filter(None, TOKEN.findall(file.read_text("utf-8"))):
                text = "".join(literal[1:-1] for literal in re.findall(STRING, literals))
                for fragment in PLACEHOLDER.split(text):
                    yield str(file.relative_to(SOURCE)), fragment


def entry_faults(entries: list[tuple[str, str]]) -> Iterator[str]:
    seen = set()
    for pattern, chinese in entries:
        holes = HOLE.findall(pattern)
        if not chinese:
            yield f"no translation: {pattern}"
        elif len(set(holes)) != len(holes) or set(holes) != set(HOLE.findall(chinese)):
            yield f"the holes do not match: {pattern}"
        if pattern in seen:
            yield f"given twice: {pattern}"
        seen.add(pattern)


def source_faults(entries: list[tuple[str, str]]) -> Iterator[str]:
    fragments = set(source_fragments())
    # Patterns may part a literal at its punctuation.
    clauses = {(file, clause) for file, text in fragments for clause in re.split(r"[,;:] ", text)}
    known = {words_of(text) for _, text in fragments | clauses}

    @cache
    def is_in_sources(words: Words) -> bool:
        return not words or any(words[:end] in known and is_in_sources(words[end:])
                                for end in range(1, len(words) + 1))

    pieces = [(pattern, words_of(piece)) for pattern, _ in entries
              for piece in HOLE.split(pattern)[::2]]
    yield from (f"stale, as no source says '{' '.join(words)}': {pattern}"
                for pattern, words in pieces if not is_in_sources(words))

    catalog = "\n".join(f" {' '.join(words)} " for _, words in pieces)
    for file, clause in sorted(clauses):
        is_listed = f" {' '.join(words_of(clause))} " in catalog
        if file.startswith(WORDED) and PROSE.search(clause) and not is_listed:
            yield f"{file}: not in the catalog: {clause}"


def page_faults(entries: list[tuple[str, str]]) -> list[str]:
    source = (SOURCE / "tool/report/HtmlReport.cpp").read_text("utf-8")
    literals = re.findall(STRING, source.split("PageWords =")[1].split(";\n")[0])
    words = "".join(literal[1:-1] for literal in literals).split("|")
    return [f"a word of the HTML report is not in the catalog: {word}"
            for word in sorted(set(words) - dict(entries).keys())]


def said_in(part: Json) -> Iterator[tuple[str, str]]:
    for key, value in part.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from said_in(item)
            elif key in SAID and isinstance(item, str):
                yield key, item


def report_faults(case: Case, terms: set[str]) -> list[str]:
    """Outside quotes, a plain word is prose unless the case's code or a translation has it."""
    code = re.sub(COMMENT, "", "\n".join(line for _, _, line in case.lines()), flags=re.DOTALL)
    names = terms | LOWERCASE_LIBRARIES | set(re.findall(r"\w+", re.sub(STRING, "", code)))
    faults = []
    for key, text in set(said_in(json.loads(case.lint("--lang=zh", "--format=json").stdout))):
        own = COMPILER_MESSAGE.sub("", text) if key == "reasons" else text
        if left := set(PLAIN_WORD.findall(QUOTED.sub("", own))) - names:
            faults.append(f"{case.name}: English is left ({', '.join(sorted(left))}): {text}")
    return faults


def main() -> int:
    entries = read_catalog()
    faults = [*entry_faults(entries), *source_faults(entries), *page_faults(entries)]
    terms = {word for _, chinese in entries
             for word in PLAIN_WORD.findall(QUOTED.sub("", HOLE.sub("", chinese)))}
    OPT_IN.clear()  # Every check speaks in every case.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults += sum(pool.map(lambda case: report_faults(case, terms), all_cases()), [])
    print(*faults, f"{len(entries)} patterns, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
