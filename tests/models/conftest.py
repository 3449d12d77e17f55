from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def table():
    """Read one of the course's data files by name."""
    return lambda name: pd.read_csv(Path(__file__).parents[2] / "data" / f"{name}.csv")


@pytest.fixture(scope="session")
def nist(reference):
    """Read one of NIST's files as its 60 header lines and its data."""

    def read(name):
        lines = (reference / "nist" / f"{name}.dat").read_text().splitlines()
        return "\n".join(lines[:60]), np.loadtxt(lines[60:])

    return read
