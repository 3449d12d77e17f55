import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data with known answers."""
    folder = os.environ.get("REFERENCE_DATA")
    if not folder:
        pytest.skip("REFERENCE_DATA does not name a folder of reference data")
    return Path(folder).resolve()
