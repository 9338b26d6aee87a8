"""A run's outcomes and figures, saved so that a later run can be compared with them."""

import json
import math
from pathlib import Path
from typing import Any, Literal

from motorig.errors import InputError
from motorig.files.output import replace_text
from motorig.files.settings import Settings, check_settings
from motorig.files.text import MEGABYTE, read_text
from motorig_hil.regression.results import Measure, Results

DRIFT_SHARE = 0.1  # of what a figure is allowed


class SavedCase(Settings):
    outcome: Literal["passed", "failed", "skipped"]
    measures: dict[str, float]


class Baseline(Settings):
    format: Literal[1]
    boards: dict[str, dict[str, Any]]
    cases: dict[str, SavedCase]


def save_baseline(results: Results, path: Path) -> None:
    cases = {
        case.name: SavedCase(
            outcome=case.outcome, measures={m.name: m.value for m in case.measures if math.isfinite(m.value)}
        )
        for case in results.cases.values()
    }
    replace_text(path, Baseline(format=1, boards=results.boards, cases=cases).model_dump_json(indent=1))


def load_baseline(path: Path) -> Baseline:
    try:
        saved = json.loads(read_text(path, 16 * MEGABYTE))
    except (ValueError, RecursionError) as error:
        advice = "is not JSON. Name a file that --save-baseline wrote."
        raise InputError(advice, path, getattr(error, "lineno", None)) from None
    return check_settings(Baseline, saved, path)


def _has_drifted(measure: Measure, before: float) -> bool:
    """With a limit on one side only, a move away from that limit is no drift."""
    change, span = measure.value - before, measure.high - measure.low
    if math.isfinite(span):
        return abs(change) > DRIFT_SHARE * span
    if math.isfinite(measure.high):
        return change > DRIFT_SHARE * abs(measure.high)
    return -change > DRIFT_SHARE * abs(measure.low)


def drifts(results: Results, baseline: Baseline) -> list[str]:
    """What has got worse, in words. Cases that only one of the two runs has are left out."""
    if baseline.cases.keys().isdisjoint(case.name for case in results.cases.values()):
        return ["it has none of this run's cases, so nothing was compared."]
    found = []
    for case in results.cases.values():
        if (before := baseline.cases.get(case.name)) is None:
            continue
        if before.outcome == "passed" != case.outcome:
            found.append(f"{case.name}: passed before, and is now {case.outcome}.")
        found += [
            f"{case.name}: {m.name} went from {before.measures[m.name]:.4g} to {m.value:.4g} {m.unit}".strip() + "."
            for m in case.measures
            if m.name in before.measures and _has_drifted(m, before.measures[m.name])
        ]
    return found
