"""Fuzzes the parsers with libFuzzer, under AddressSanitizer and UBSan. Needs Linux, GCC and the `fuzz` extra.

    .venv/bin/python tools/fuzz.py [frames|binary|text ...] [--cpu-seconds 600]

The corpus, and any input that caused a finding, stay in build/fuzz/.
"""

import argparse
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path

from environment import ROOT
from motorig.boards.gains import handlebar_gains, handlebar_limits
from motorig.boards.schema import MESSAGES
from motorig.boards.settings import HandlebarSettings

TARGETS = ROOT / "tools/fuzzing"
BUILD = ROOT / "build/fuzz"
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
LONGEST_RUN_S = 120

Launch = tuple[list[str | Path], dict[str, str]]  # a command and its environment


def _arming_session() -> bytes:
    """In the form that frames.c reads, so that the fuzzer starts from a motor that is on."""
    settings = HandlebarSettings(driver="pwm", fade_in_s=0.5)
    steps = [
        ("handlebar_limits", MESSAGES["handlebar_limits"].pack(**handlebar_limits(settings)), 0),
        ("handlebar_gains", MESSAGES["handlebar_gains"].pack(**handlebar_gains(settings)), 0),
        ("handlebar_calibration", settings.calibration.to_words(), 79),
        ("arm", [7, 0], 1),
        *[("handlebar_command", MESSAGES["handlebar_command"].pack(nonce=7, angle=0.1, coupling=1), 20)] * 3,
        ("release", [], 20),
    ]
    return b"".join(
        bytes([MESSAGES[name].id, len(words), pause]) + b"".join((word % 2**32).to_bytes(4, "little") for word in words)
        for name, words, pause in steps
    )


def frames(corpus: Path) -> Launch:
    """Zig's Clang adds the coverage that libFuzzer needs, and GCC has the sanitizers' libraries."""
    sources = [TARGETS / "frames.c", *sorted((ROOT / "shared").glob("*.c"))]
    clang = [sys.executable, "-m", "ziglang", "clang", "-O1", "-g", "-fPIE", f"-I{ROOT / 'shared'}", *SANITIZE]
    headers = Path(str(distribution("ziglang").locate_file("ziglang/lib/include")))
    subprocess.run([*clang, "-fsanitize=fuzzer-no-link", "-isystem", headers, "-c", *sources], cwd=BUILD, check=True)
    driver = str(distribution("atheris").locate_file("libclang_rt.fuzzer_no_main.a"))
    objects = [f"{source.stem}.o" for source in sources]
    subprocess.run(["g++", *SANITIZE, *objects, driver, "-o", "frames"], cwd=BUILD, check=True)
    (corpus / "seed").write_bytes(_arming_session())
    return [BUILD / "frames", corpus], {}


@cache
def _sanitized_python() -> dict[str, str]:
    flags = {"CFLAGS": " ".join([*SANITIZE, "-fno-wrapv"]), "LDFLAGS": " ".join(SANITIZE)}
    build = ["setup.py", "--quiet", "build", "--build-base", str(BUILD / "base"), "--build-lib", str(BUILD / "lib")]
    subprocess.run([sys.executable, *build], cwd=ROOT, env=os.environ | flags, check=True)
    runtimes = [subprocess.getoutput(f"gcc -print-file-name={name}") for name in ("libasan.so", "libstdc++.so")]
    return {"PYTHONPATH": str(BUILD / "lib"), "LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "detect_leaks=0"}


def packets(group: str, corpus: Path) -> Launch:
    return [sys.executable, TARGETS / "packets.py", group, corpus], _sanitized_python()


HARNESSES: dict[str, Callable[[Path], Launch]] = {
    "frames": frames,
    "binary": partial(packets, "binary"),
    "text": partial(packets, "text"),
}


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(name: str, cpu_seconds: float) -> bool:
    """libFuzzer counts wall-clock time, so it runs again until it has had that much of a processor."""
    corpus, log = BUILD / f"corpus-{name}", BUILD / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    command, variables = HARNESSES[name](corpus)
    start, used, inputs = _children_cpu_s(), 0.0, 0
    while used < cpu_seconds:
        seconds = min(round(cpu_seconds - used) + 1, LONGEST_RUN_S)
        flags = [f"-max_total_time={seconds}", "-max_len=1500", "-print_final_stats=1", f"-artifact_prefix={BUILD}/"]
        with log.open("w") as output:
            ended = subprocess.run([*command, *flags], env=os.environ | variables, stdout=output, stderr=output)
        said = log.read_text(errors="replace")
        if ended.returncode:
            print(f"{said[-3000:]}\n{name}: a finding. See {log}.")
            return False
        used, inputs = _children_cpu_s() - start, inputs + int(said.partition("executed_units:")[2].split()[0])
        print(f"{name}: {inputs:,} inputs in {used:.0f} s of CPU, and no finding.", flush=True)
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harnesses", nargs="*", default=list(HARNESSES))
    parser.add_argument("--cpu-seconds", type=float, default=600)
    chosen = parser.parse_args()
    if unknown := set(chosen.harnesses) - set(HARNESSES):
        parser.error(f"there is no harness '{unknown.pop()}'. Choose from: {', '.join(HARNESSES)}.")
    sys.exit(not all(fuzz(name, chosen.cpu_seconds) for name in chosen.harnesses))
