"""Reads MF-Tyre property files (.tir) of the motorcycle family, MF-MCTyre and PAC_MC."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from motorig.errors import InputError
from motorig.files.settings import check_settings
from motorig.files.text import MEGABYTE, read_text
from motorig.vehicles.tyres.magic_formula import MagicFormula

_VERSIONS = {"51": "MF-MCTyre 1.0", "52": "MF-MCTyre 1.1", "PAC_MC": "PAC_MC"}
_OTHER_VERSIONS = {
    "5": "MF-Tyre 5.1",
    "6": "MF-Tyre 5.2",
    "21": "MF-Swift 1",
    "60": "MF-Tyre 6.0",
    "61": "MF-Tyre 6.1",
    "62": "MF-Tyre 6.2",
}
_UNITS: dict[str, dict[str, float]] = {
    "LENGTH": {"meter": 1, "metre": 1, "m": 1, "cm": 0.01, "mm": 1e-3, "millimeter": 1e-3, "inch": 0.0254},
    "FORCE": {"newton": 1, "n": 1, "kn": 1000, "knewton": 1000, "kg_force": 9.80665, "pound_force": 4.4482216},
    "ANGLE": {"radian": 1, "rad": 1},
}
_RENAMED = {
    "Fz0": "FNOMIN",
    "R0": "UNLOADED_RADIUS",
    "Cx": "PCX1",
    "Cy": "PCY1",
    "Cgamma": "PCY2",
    "Egamma": "PEY5",
    "Cxalpha": "RCX1",
    "Cykappa": "RCY1",
    "Ct": "QCZ1",
}
_SCALES = {
    "LFZO": ("Fz0",),
    "LCX": ("Cx",),
    "LMUX": ("pDx1", "pDx2"),
    "LEX": ("pEx1", "pEx2", "pEx3"),
    "LKX": ("pKx1", "pKx2"),
    "LCY": ("Cy",),
    "LMUY": ("pDy1",),
    "LEY": ("pEy1", "pEy2", "pEy4"),
    "LKY": ("pKy1",),
    "LTR": ("qDz1", "qDz2"),
    "LXAL": ("rBx1",),
    "LYKA": ("rBy1",),
}
_ENTRY = re.compile(r"""\s*(\w+)\s*=\s*(?:'([^']*)'|"([^"]*)"|([^$!]*))""")


@dataclass(frozen=True)
class _Entry:
    text: str
    line: int


class _PropertyFile:
    """Hands out each key once, so that what is left at the end was ignored."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.left: dict[str, _Entry] = {}
        section = ""
        for number, line in enumerate(read_text(path, MEGABYTE).splitlines(), 1):
            if heading := re.match(r"\s*\[\s*(\w+)\s*]", line):
                section = heading[1].upper()
            elif (found := _ENTRY.match(line)) and section != "MDI_HEADER":
                key = ("UNITS." if section == "UNITS" else "") + found[1].upper()
                entry = _Entry((found[2] or found[3] or found[4] or "").strip(), number)
                if (first := self.left.setdefault(key, entry)).text != entry.text:
                    raise InputError(f"{key} is also set on line {first.line}. Keep one of them.", path, number)

    def number(self, key: str) -> float:
        entry = self.left.pop(key)
        value = _number(entry.text)
        if not math.isfinite(value):
            message = f"{key} = {entry.text!r:.40} is not a number. Write it with a decimal point."
            raise InputError(message, self.path, entry.line)
        return value

    def version(self) -> str:
        entries = [self.left.pop(key) for key in ("PROPERTY_FILE_FORMAT", "FITTYP") if key in self.left]
        if not entries:
            raise InputError("has no FITTYP, so its version is unknown. Is it an MF-Tyre property file?", self.path)
        names = [entry.text.upper().partition(".")[0] for entry in entries]
        for name in names:
            if name in _VERSIONS:
                return _VERSIONS[name]
        raise InputError(
            f"is fitted for {_OTHER_VERSIONS.get(names[-1], entries[-1].text)!s:.40}, whose equations motorig does "
            "not have. It reads the motorcycle versions: MF-MCTyre (FITTYP 51 or 52) and PAC_MC. "
            "Export or refit the tyre as one of them.",
            self.path,
            entries[-1].line,
        )

    def unit(self, quantity: str) -> tuple[str, float]:
        known = _UNITS[quantity]
        entry = self.left.pop(f"UNITS.{quantity}", None)
        name = entry.text.lower().removesuffix("s") if entry else next(iter(known))
        if entry and name not in known:
            message = f"{quantity} = {entry.text!r:.40} cannot be read. Convert the file to one of: {', '.join(known)}."
            raise InputError(message, self.path, entry.line)
        return name, known[name]

    def ignored(self) -> list[str]:
        """A coefficient of 0 or a scale factor of 1 has no effect, so nothing is lost with it."""
        neutral = {"L": 1, "P": 0, "Q": 0, "R": 0, "S": 0}
        return [k for k, entry in self.left.items() if "." not in k and _number(entry.text) != neutral.get(k[0])]


def _number(text: str) -> float:
    try:
        return float(text.upper().replace("D", "E"))  # Fortran writes exponents with a D
    except ValueError:
        return math.nan


def read_tir(path: Path, axes: str = "iso") -> tuple[MagicFormula, list[str]]:
    """The tyre, and sentences that say how its file was read."""
    file = _PropertyFile(path)
    version = file.version()
    (length, metres), (force, newtons), (angle, _) = (file.unit(quantity) for quantity in _UNITS)

    values = {}
    for name, field in MagicFormula.model_fields.items():
        key = _RENAMED.get(name, name.upper())
        if key in file.left and field.annotation is float:
            values[name] = file.number(key)
        elif field.is_required():
            raise InputError(f"needs a value for {key}. Add it.", path)
    values["Fz0"] = abs(values["Fz0"]) * newtons  # SAE axes make a load negative
    values["R0"] *= metres
    for key in [key for key in _SCALES if key in file.left]:
        scale = file.number(key)
        values |= {name: values[name] * scale for name in _SCALES[key] if name in values}

    carcass = file.number("LATERAL_STIFFNESS") * newtons / metres if "LATERAL_STIFFNESS" in file.left else 0
    relaxation = {"relaxation": (1 / carcass, 0, 0)} if carcass > 0 else {}
    formula = check_settings(MagicFormula, {**values, **relaxation, "axes": axes}, path)
    source = "from LATERAL_STIFFNESS" if relaxation else "estimated, as the file has no LATERAL_STIFFNESS"
    return formula, [
        f"Version: {version}.",
        f"Units: {length}, {force}, {angle}.",
        f"Axes: {axes}.",
        f"Relaxation length: {source}.",
        f"Ignored keys: {', '.join(file.ignored()) or 'none'}.",
    ]
