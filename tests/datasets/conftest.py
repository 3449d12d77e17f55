import pandas as pd
import pytest

from helpers.datasets import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read that."""

    def save_and_read(content, **options):
        path = tmp_path / "class.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return save_and_read


@pytest.fixture(autouse=True)
def _restore_pandas_options():
    with pd.option_context("display.html.use_mathjax", True):
        yield
