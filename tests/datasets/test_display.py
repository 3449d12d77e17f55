import pandas as pd
import pytest
from bs4 import BeautifulSoup

from helpers.datasets import readable, significant


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (156.59342, "156.6"),
        (0.00125, "0.00125"),
        (-1.04e-6, "-1.04e-06"),
        (215000.4, "215000"),
        (999.96, "1000"),
        (-0.0, "0"),
        (6.02214e23, "6.022e+23"),
    ],
)
def test_a_number_keeps_its_significant_digits(number, text):
    assert significant(number) == text


def test_a_table_shows_rounded_numbers_and_text_as_it_is():
    table = pd.DataFrame({"$1 to $2": ["<b>", 0.000418123], "x": [1 / 3, None]}, ["<i>", "b"])
    shown = readable(table, digits=3)
    page = BeautifulSoup(shown._repr_html_(), "html.parser")
    assert [cell.text for cell in page("td")] == ["<b>", "0.333", "0.000418", ""]
    assert [cell.text for cell in page("th")] == ["", "$1 to $2", "x", "<i>", "b"]
    assert "mathjax_ignore" in page.table["class"]
    assert "0.000418 " in repr(shown)


def test_dollars_in_a_file_are_not_typeset_in_tables_made_from_it(read):
    assert "mathjax_ignore" not in read("pay,n\nlow,1\n")._repr_html_()
    table = read('pay,n\n"$10,000 to $20,000",1\n')
    assert "mathjax_ignore" in pd.crosstab(table["pay"], table["n"])._repr_html_()
