import pytest

from helpers.datasets import DataError, count_classes, named_counts


def test_classes_that_are_numbers_come_in_their_order(read):
    counted = count_classes(read("throw\n2\n7\n7\n10\n12\n7\n-1\n"), "throw")
    name, counts = counted.group()
    assert counted.classes == ["-1", "2", "7", "10", "12"]
    assert (name, counts.tolist()) == ("all", [1, 1, 3, 1, 1])


@pytest.mark.parametrize(
    ("text", "classes", "counts"),
    [
        ("site,bird\nS10,jay\nS2,tit\nS2,jay\nS2,tit\n", "bird", None),
        ("site,bird,n\nS10,jay,1\nS2,tit,1\nS2,jay,1\nS2,tit,1\n", "bird", "n"),
        ("site,jay,tit\nS10,1,0\nS2,1,2\nTotal,2,2\n", ["jay", "tit"], None),
    ],
)
def test_draws_and_tables_of_counts_give_one_tally(read, text, classes, counts):
    tally = count_classes(read(text), classes, by="site", counts=counts).table
    assert tally.to_dict("tight")["data"] == [[1, 2], [1, 0]]
    assert (list(tally.index), list(tally.columns)) == (["S2", "S10"], ["jay", "tit"])


def test_a_class_counted_zero_times_stays_a_class(read):
    counted = count_classes(read("face,n\n1,3\n2,0\n3,12\n"), "face", counts="n")
    assert counted.group()[1].tolist() == [3, 0, 12]


@pytest.mark.parametrize(("choice", "name"), [(2, "2"), ("north ", "North"), (None, "South")])
def test_the_chosen_group_is_named(read, choice, name):
    counted = count_classes(
        read("site,bird\nNorth,jay\n2,jay\nSouth,jay\n", header=1), "bird", "site"
    )
    assert counted.group(choice)[0] == name


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda table: count_classes(table, "k", "g").group("c"), "groups are 'a', 'b'"),
        (lambda table: count_classes(table, "k", counts="share"), "0.5, but a count"),
        (lambda table: count_classes(table, "k", counts="change"), "-1, but a count"),
        (lambda table: count_classes(table, "k", by="k"), "another column"),
        (lambda table: count_classes(table, ["share", "change"], counts="k"), "without counts="),
    ],
)
def test_an_impossible_count_names_its_cause(read, call, cause):
    with pytest.raises(DataError, match=cause):
        call(read("g,k,share,change\na,x,0.5,-1\nb,y,0.5,1\n"))


def test_counts_are_named_after_every_group_that_has_them(read):
    tally = count_classes(read("site,n\nA,2\nA,10\nB,2\nC,10\nC,2\n"), "n", by="site").table
    assert named_counts(tally, ["2", "10"], [1, 1]).name == "site 'A' or 'C'"
    assert named_counts(tally, ["2", "10"], [5, 5]).name == "your data"
    row = named_counts(tally, ["10", "2"], [0, 1])
    assert (row.name, list(row.items())) == ("site 'B'", [("2", 1), ("10", 0)])


def test_counts_that_do_not_fit_are_refused(read):
    tally = count_classes(read("bird\njay\ntit\n"), "bird").table
    with pytest.raises(DataError, match="There are 2 classes"):
        named_counts(tally, ["jay", "tit"], [1, 2, 3])
