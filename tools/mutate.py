"""Removes each check of the guard and the framing in turn, and demands that a test then fails. Needs fork.

A check is a condition, which is made always true and always false, or a clamp, which is made to pass its value on.
All the mutants are compiled into one library, and a variable chooses between them.
"""

import ctypes
import os
import re
import signal
import sys
import time
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol
from pycparser import CParser, c_ast
from pycparser.c_generator import CGenerator

from guard_build import BUILD, GUARDED, SHARED, build, run_tests

FOLDER = BUILD / "mutants"
MOST_MUTANTS = 1024
ENDLESS_CPU_S = 3.0
COMPARISONS, LOGIC, CLAMPS = ("<", "<=", ">", ">=", "==", "!="), ("&&", "||", "!"), ("mr_clamp", "mr_limit")
SWITCH = """
extern int chosen_mutant;
extern char reached_mutants[];
static inline long long mutated(int mutant, long long sound, long long wrong) {
  reached_mutants[mutant] |= sound != wrong;
  return mutant == chosen_mutant ? wrong : sound;
}
#define CONDITION(n, c) ((int)mutated(n + 1, mutated(n, !!(c), 0), 1))
#define CLAMP(n, f, v, ...) __extension__({ long long raw = (v); (int)mutated(n, f(raw, __VA_ARGS__), (int)raw); })
"""

# Mutants that behave as the original does, each with the reason.
EQUIVALENT = {
    "mr_guard_firmness: excess_us > 0 is true": "a short cut: the clamp gives the same",
    "governed: excess <= 0 is false": "a short cut: the clamp gives the same",
    "governed: mr_clamp(mr_multiply(bar->cap, MR_ONE - excess / 2), 0, bar->cap) does nothing": "as mr_limit does",
    "armed_torque: guard->fade < MR_ONE is true": "a short cut: it would multiply by one",
    "sways: direction == sway->direction is true": "any speed the other way that is over the peak begins a new swing",
    "decode: end >= MR_MAX_FRAME_BYTES is false": "no word count gives that length, so the length check refuses it",
}


class Mutator:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._function = ""

    def rewrite(self, path: Path) -> str:
        text = path.read_text(encoding="utf-8")
        headers = "".join(header.read_text(encoding="utf-8") for header in SHARED.glob("*.h"))
        types = set(
            re.findall(r"(?m)^(?:typedef .*|\}) (\w+);", headers) + re.findall(r"\bu?int\d+_t\b|\bbool\b", text)
        )
        code = re.sub(r"(?m)//.*$|^#.*$|^ *__asm__.*$", "", text)
        parts = CParser().parse("".join(f"typedef int {name};" for name in types) + code).ext[len(types) :]
        for part in parts:
            if isinstance(part, c_ast.FuncDef):
                self._function = part.decl.name
                self._visit(part.body)
        return "\n".join([*re.findall(r"(?m)^#include.*$", text), SWITCH, CGenerator().visit(c_ast.FileAST(parts))])

    def _visit(self, node: Any, is_condition: bool = False) -> Any:
        source, op = CGenerator(reduce_parentheses=True).visit(node), getattr(node, "op", None)
        for place, child in node.children():
            if place != "cond" or not isinstance(node, c_ast.For | c_ast.While) or getattr(child, "op", "") in LOGIC:
                self._replace(node, place, self._visit(child, place == "cond" or op in LOGIC))
        if isinstance(node, c_ast.FuncCall) and node.name.name in CLAMPS:
            return self._switched("CLAMP", [f"{source} does nothing"], node.name, *node.args.exprs)
        if op in COMPARISONS or (is_condition and op not in LOGIC):
            return self._switched("CONDITION", [f"{source} is {truth}" for truth in ("false", "true")], node)
        return node

    def _switched(self, macro: str, names: list[str], *arguments: Any) -> Any:
        number = c_ast.Constant("int", str(len(self.names)))
        self.names += [f"{self._function}: {name}" for name in names]
        return c_ast.FuncCall(c_ast.ID(macro), c_ast.ExprList([number, *arguments]))

    @staticmethod
    def _replace(node: Any, place: str, child: Any) -> None:
        name, _, index = place.rstrip("]").partition("[")
        if index:
            getattr(node, name)[int(index)] = child
        else:
            setattr(node, name, child)


def _passes(test: pytest.Item) -> bool:
    return all(report.passed for report in runtestprotocol(test, log=False))


class Hunt:
    """A pytest plugin. Each mutant meets only the tests that it could affect, the quickest first."""

    def __init__(self, library: Path, names: list[str]) -> None:
        loaded = ctypes.CDLL(str(library))
        self._chosen = ctypes.c_int.in_dll(loaded, "chosen_mutant")
        self._reached = (ctypes.c_byte * MOST_MUTANTS).in_dll(loaded, "reached_mutants")
        self._names, self.survivors = names, names

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        surveys = sorted(map(self._survey, session.items), key=lambda survey: survey[0])
        self.survivors = [
            name
            for mutant, name in enumerate(self._names)
            if self._survives(mutant, [test for _, test, reached in surveys if reached[mutant]])
        ]
        return True

    def _survey(self, test: pytest.Item) -> tuple[float, pytest.Item, bytes]:
        ctypes.memset(self._reached, 0, MOST_MUTANTS)
        started = time.process_time()
        if not _passes(test):
            pytest.exit(f"{test.nodeid} fails with no mutant.", 1)
        return time.process_time() - started, test, bytes(self._reached)

    def _survives(self, mutant: int, tests: list[pytest.Item]) -> bool:
        if child := os.fork():
            return os.waitpid(child, 0)[1] == 0
        signal.signal(signal.SIGSEGV, signal.SIG_DFL)  # a crash or an endless loop is a failure too
        self._chosen.value = mutant
        for test in tests:
            signal.setitimer(signal.ITIMER_VIRTUAL, ENDLESS_CPU_S)
            if not _passes(test):
                os._exit(1)
        os._exit(0)


def main() -> int:
    FOLDER.mkdir(parents=True, exist_ok=True)
    mutator = Mutator()
    sources = {path.name: mutator.rewrite(path) for path in GUARDED}
    sources["switch.c"] = f"int chosen_mutant = -1;\nchar reached_mutants[{MOST_MUTANTS}];\n"
    for name, text in sources.items():
        (FOLDER / name).write_text(text, encoding="utf-8")
    library = build(FOLDER, [FOLDER / name for name in sources])
    hunt = Hunt(library, mutator.names)
    if status := run_tests(library, hunt):
        return status
    troubles = [f"No test fails if {name}" for name in hunt.survivors if name not in EQUIVALENT]
    troubles += [f"Take this out of EQUIVALENT: {name}" for name in EQUIVALENT if name not in hunt.survivors]
    caught = len(mutator.names) - len(hunt.survivors)
    print(
        *troubles, f"Tests catch {caught} of {len(mutator.names)} mutants; {len(EQUIVALENT)} change nothing.", sep="\n"
    )
    return bool(troubles)


if __name__ == "__main__":
    sys.exit(main())
