"""Time and peak memory of read_table beside pandas.read_csv, on files near the size limit.

Run `python benchmarks/tables.py`. pandas is told each file's layout, and read_table is not.
Each reader runs in a fresh process. Time is the best of three, in CPU seconds. Memory is the rise
in peak resident size, which Linux reports: tracemalloc would miss the buffers of pandas' parser.
"""

import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.datasets import read_table

SIZE = 24_000_000
ROWS = 50_000
MAX_TIME, MAX_MEMORY = 5, 3


def files() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Rows to repeat up to the size, and the layout to write and read them in."""
    rng = np.random.default_rng(0)
    people = pd.DataFrame(
        {
            "height": rng.normal(170, 10, ROWS).round(1),
            "age": rng.integers(2, 80, ROWS),
            "sex": rng.choice(["female", "male"], ROWS),
            "sample": rng.integers(1, 4, ROWS),
        }
    )
    yield "numbers and words", people, {}
    yield "semicolons and decimal commas", people, {"sep": ";", "decimal": ","}
    yield "spaces", people, {"sep": " "}
    yield "quoted", people, {"quoting": 1}
    yield "a tenth of the cells empty", people.mask(rng.random(people.shape) < 0.1), {}
    yield "a column with a unit", people.assign(height=people["height"].astype(str) + " cm"), {}
    yield "one column of 0 and 1", pd.DataFrame({"y": rng.integers(0, 2, ROWS)}), {}
    yield "17-digit numbers", pd.DataFrame(rng.normal(size=(ROWS // 5, 5))).add_prefix("x"), {}
    spoiled = pd.DataFrame(rng.normal(size=(ROWS, 5))).mask(rng.random((ROWS, 5)) < 0.001)
    yield "the same, with some dashes", spoiled.add_prefix("x").astype(object).fillna("-"), {}
    yield "500 columns", pd.DataFrame(rng.normal(size=(100, 500)).round(4)).add_prefix("x"), {}


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


def cost(job: Callable[[], object]) -> tuple[float, float]:
    before = peak_megabytes()
    seconds, peaks = [], []
    for _ in range(3):
        start = time.process_time()
        job()
        seconds.append(time.process_time() - start)
        peaks.append(peak_megabytes())
    return min(seconds), peaks[0] - before


def main() -> int:
    print(f"{'24 MB of':<32}{'s':>6}{'MB':>6}{'time / pandas':>15}{'memory / pandas':>17}")
    within = True
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh,
    ):
        path = Path(folder) / "table.csv"
        for title, rows, layout in files():
            header, body = rows.to_csv(index=False, **layout).encode().split(b"\n", 1)
            path.write_bytes(header + b"\n" + body * (SIZE // len(body)))
            seconds, megabytes = fresh.submit(cost, partial(read_table, path)).result()
            peer = partial(pd.read_csv, path, **layout)
            its_seconds, its_megabytes = fresh.submit(cost, peer).result()
            slower, larger = seconds / its_seconds, megabytes / its_megabytes
            within &= slower <= MAX_TIME and larger <= MAX_MEMORY
            print(
                f"{title:<32}{seconds:6.2f}{megabytes:6.0f}{slower:15.1f}{larger:17.1f}", flush=True
            )
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
