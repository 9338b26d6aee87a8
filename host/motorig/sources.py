"""Finds shared/ and firmware/, inside an installed package or else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_sources" if (_PACKAGE / "_sources").is_dir() else _PACKAGE.parent.parent

SHARED = _ROOT / "shared"
FIRMWARE = _ROOT / "firmware"
