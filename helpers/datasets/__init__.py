"""From a text file to plain arrays.

`read_table` reads the file. `select` and `samples` take columns from the table, and report the
rows that they had to leave out.
"""

from helpers.datasets._read import read_table
from helpers.datasets._select import Selection, samples, select

__all__ = ["Selection", "read_table", "samples", "select"]
