"""Soft soils. All but the shear modulus is from Wong, "Theory of Ground Vehicles", 4th ed., table 2.3, as transcribed
in public code. That table has no shear modulus, so each is the middle of the range that those transcriptions use.
"""

from pydantic import Field

from motorig.files.settings import Settings


class Soil(Settings):
    n: float = Field(ge=0.05, le=2.5)
    kc: float = Field(ge=0, le=1e7)  # N/m^(n+1)
    kphi: float = Field(ge=1e3, le=1e9)  # N/m^(n+2)
    cohesion: float = Field(ge=0, le=1e6)  # Pa
    friction_deg: float = Field(ge=0, le=60)
    shear_modulus: float = Field(ge=1e-3, le=0.2)  # m


_TABLE = {
    "dry_sand": (1.1, 990, 1_528_430, 1040, 28, 0.0175),
    "lete_sand": (0.79, 102_000, 5_301_000, 1300, 31.1, 0.012),
    "sandy_loam_lll": (0.7, 5270, 1_515_040, 1720, 29, 0.0225),
    "grenville_loam": (1.01, 60, 5_880_000, 3100, 29.8, 0.02),
    "clayey_soil_thailand": (0.5, 13_190, 692_150, 4140, 13, 0.035),
    "heavy_clay": (0.13, 12_700, 1_555_950, 68_950, 34, 0.006),
    "lean_clay": (0.2, 16_430, 1_724_690, 68_950, 20, 0.006),
    "lean_clay_wet": (0.15, 1520, 119_610, 13_790, 11, 0.03),
    "snow_us": (1.6, 4370, 196_720, 1030, 19.7, 0.035),
    # only one transcription has these
    "sandy_loam_lll_wet": (0.2, 2560, 43_120, 1380, 38, 0.02),
    "sandy_loam_michigan": (0.9, 52_530, 1_127_970, 4830, 20, 0.02),
    "heavy_clay_wet": (0.11, 1840, 103_270, 20_690, 6, 0.03),
    "snow_us_harrison": (1.6, 2490, 245_900, 620, 23.2, 0.03),
    "snow_sweden": (1.44, 10_550, 66_080, 6000, 20.7, 0.03),
}
SOILS = {name: Soil(**dict(zip(Soil.model_fields, row, strict=True))) for name, row in _TABLE.items()}
