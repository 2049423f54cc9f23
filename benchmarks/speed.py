"""Time glue-diag beside its references, in one run, and print the ratios and peak memory.

Commands run as whole processes, in turns, and the fastest run of each counts. Exits with 1 if a
target is missed. Needs Linux or macOS. docs/performance.md has the results.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import reference

GLUE_DIAG = (sys.executable, "-m", "glue_diag")
PLAIN = (sys.executable, Path(__file__).with_name("plain.py"))
TWO_MODELS = [reference.predictions(model) for model in reference.MODELS[:2]]
MILLION = 1_000_000
SCIPY_RESAMPLES = 50


@dataclass(frozen=True, order=True)
class Cost:
    wall: float
    cpu: float
    mib: float

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s {self.cpu:7.2f} s CPU {self.mib:6.0f} MiB"


def cost(command: Sequence[object]) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(errors.read().decode())
    mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(wall, usage.ru_utime + usage.ru_stime, mib)


def apart(function: Callable, *arguments: object):
    """Call in another process, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def verdict(figure: str, target: str, met: bool) -> bool:
    print(f"  {figure} (target: {target}): {'met' if met else 'MISSED'}", flush=True)
    return met


def race(commands: dict[str, Sequence], repeats: int, ratio: float, mib: int | None = None) -> bool:
    """Hold the first command to `ratio` times the second's time, and to `mib` of memory."""
    turns = [[cost(command) for command in commands.values()] for _ in range(repeats)]
    ours, theirs = best = [min(each) for each in zip(*turns, strict=True)]
    for name, spent in zip(commands, best, strict=True):
        print(f"  {name:<16}{spent}")
    figure = f"ratio {ours.wall / theirs.wall:.2f}, by CPU time {ours.cpu / theirs.cpu:.2f}"
    fast = verdict(figure, f"at most {ratio:g}", ours.wall <= ratio * theirs.wall)
    return (mib is None or verdict(f"{ours.mib:.0f} MiB", f"under {mib}", ours.mib < mib)) and fast


def against_plain(command: Sequence, suite: Path, models: Sequence[Path]) -> dict[str, Sequence]:
    return {
        "glue-diag": [*GLUE_DIAG, *command, *models, "--suite", suite],
        "plain script": [*PLAIN, suite, *models],
    }


def score(folder: Path, repeats: int) -> bool:
    return race(against_plain(["score"], reference.SUITE, TWO_MODELS), repeats, 0.8)


def report(folder: Path, repeats: int, flags: Sequence[str] = ()) -> bool:
    commands = against_plain(["report", "-o", folder, *flags], reference.SUITE, TWO_MODELS)
    cost(commands["glue-diag"])  # Fills matplotlib's font cache.
    return race(commands, repeats, 2.5)


def _make(suite: Path, models: list[Path], rows: int | None = None) -> None:
    import synthetic

    if rows:
        synthetic.write_suite(suite, rows)
    synthetic.write_models(suite, models)


def runs(folder: Path, repeats: int) -> bool:
    models = [folder / f"run{number:03}.tsv" for number in range(100)]
    apart(_make, reference.SUITE, models)
    command = [*GLUE_DIAG, "score", "--suite", reference.SUITE]
    commands = {f"{count} runs": command + models[:count] for count in (100, 10)}
    return race(commands, min(repeats, 2), 10, 1024)


def million(folder: Path, repeats: int) -> bool:
    suite, models = folder / "suite.tsv", [folder / "a.tsv", folder / "b.tsv"]
    apart(_make, suite, models, MILLION)
    return race(against_plain(["score"], suite, models), min(repeats, 3), 0.4, 2048)


def _seconds_per_resample(repeats: int) -> tuple[float, float]:
    import numpy as np
    from scipy.stats import bootstrap
    from sklearn.metrics import matthews_corrcoef

    import glue_diag
    from glue_diag.analysis.public import each_suite
    from glue_diag.analysis.scoring import SliceScorer

    (results,) = each_suite(glue_diag.analyze(TWO_MODELS, reference.SUITE))
    slices = tuple(part for part in results.suite.slices if part.level != "attribute")
    suite = replace(results.suite, slices=slices)

    def ours() -> None:
        SliceScorer(suite, results.settings).tables(results.models, [], results.metrics)

    def scipys() -> None:
        for model, part in product(results.models, slices):
            bootstrap(
                (suite.gold[part.rows], model.answers[part.rows]),
                matthews_corrcoef,
                paired=True,
                vectorized=False,
                method="percentile",
                n_resamples=SCIPY_RESAMPLES,
                random_state=np.random.default_rng(0),
            )

    warnings.simplefilter("ignore")  # scikit-learn warns of every resample with one label.
    return (
        min(timeit.repeat(ours, number=1, repeat=repeats)) / results.settings.resamples,
        timeit.timeit(scipys, number=1) / SCIPY_RESAMPLES,
    )


def intervals(folder: Path, repeats: int) -> bool:
    ours, scipys = apart(_seconds_per_resample, repeats)
    print(f"  {'glue-diag':<16}{1000 * ours:7.4f} s per 1,000 resamples")
    print(f"  {'SciPy':<16}{1000 * scipys:7.1f} s per 1,000 resamples")
    return verdict(f"{scipys / ours:,.0f} times as fast", "at least 2,000", scipys >= 2000 * ours)


ROWS = {
    "score": score,
    "intervals": intervals,
    "runs": runs,
    "million": million,
    "report": report,
    "report-no-figures": partial(report, flags=["--no-figures"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(ROWS), default=list(ROWS))
    parser.add_argument("--repeats", type=int, default=5, help="for the commands that take seconds")
    options = parser.parse_args()
    reference.require()
    met = []
    for name in options.only:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            met.append(ROWS[name](Path(folder), options.repeats))
    raise SystemExit(int(not all(met)))


if __name__ == "__main__":
    main()
