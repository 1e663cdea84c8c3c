import gzip

import pytest
from scipy.io import arff as scipy_arff

from fewfit.errors import InputError
from reading import assert_same, cells, labels, noted, read
from support import WEKA_EXAMPLES

CLEAN = """% A comment
@relation weather
@attribute size numeric
@attribute 'sky colour' {grey, 'light blue', NA}
@attribute y {no, yes}
@data
1.7,'light blue',yes
0,grey,no
?,NA,no
"""
FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs between values": CLEAN.replace("0,grey,no", "0\tgrey\tno").replace(
        "e size ", "e\tsize\t"
    ),
    "comments": CLEAN.replace("numeric", "numeric % it's in cm").replace(",no\n", ",no % {a}\n"),
    "a range": CLEAN.replace("numeric", "integer [0,9]"),
    "a fraction in an integer column": CLEAN.replace("numeric", "INTEGER"),
    "no space before the values": CLEAN.replace("y {", "y{"),
    "a sparse row": CLEAN.replace("0,grey,no", "{}").replace("?,NA,no", "{0 ?, 1 NA}"),
    "an empty value": CLEAN.replace("?,NA,no", ", NA, no"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.arff"


def test_declared_values_and_order(path):
    table = read(path, CLEAN)
    assert cells(table, "size") == [1.7, 0, None]
    assert cells(table, "sky colour") == ["light blue", "grey", "NA"]
    assert table.schema.columns[1].values == ("grey", "light blue", "NA")
    assert (table.schema.classes, table.y.tolist()) == (("no", "yes"), [1, 0, 0])


@pytest.mark.parametrize("form", FORMS)
def test_forms_equal_the_clean_file(path, form):
    assert_same(read(path, FORMS[form]), read(path, CLEAN))


@pytest.mark.parametrize(
    ("row", "note"),
    [("0,grey,no,", "comma"), ("0,grey,no, {5}", "weight"), ("{1 grey} {0.5}", "weight")],
)
def test_a_last_comma_or_a_weight_shifts_nothing(path, row, note):
    table = read(path, CLEAN.replace("0,grey,no", row))
    assert_same(table, read(path, CLEAN))
    assert noted(table, note, "line 8")


def test_dates_and_strings(path):
    table = read(
        path,
        """@relation r
        @attribute iso date
        @attribute own DATE "MM/dd/yyyy 'at' HH:mm"
        @attribute word string
        @attribute y {a,b,c}
        @data
        1970-01-02T12:00:00,"01/02/1970 at 06:00",'50% o\\'clock',a
        ?,?,it's,c
        """,
    )
    assert (cells(table, "iso"), cells(table, "own")) == ([1.5, None], [1.25, None])
    assert cells(table, "word") == ["50% o'clock", "it's"]
    assert labels(table) == ["a", "c"]
    assert noted(table, "no row", '"b"')


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("size numeric", "bag relational", 'line 3: attribute "bag" has the type "relational"'),
        ("0,grey,no", "0,grey", "line 8 does not have one value for each of the 3"),
        ("0,grey,no", "0,grey,", "line 8 does not have one value"),
        ("0,grey,no", "0,5,grey,no", "line 8 does not have one value"),
        ("0,grey,no", "0,50%,no", "line 8 does not have one value"),
        ("0,grey,no", "0,green,no", 'line 8 has the value "green"'),
        ("0,grey,no", "big,grey,no", '"size" is numeric, but has "big" in row 8'),
        ("0,grey,no", "0,'grey,no", "line 8"),
        ("0,grey,no", "{0 1, 7 no}", "line 8"),
        ("0,grey,no", "{0 1, 0 2}", "line 8"),
        ("numeric", "date yyyy-MM", '"1.7" in row 7, which is not a date'),
        ("@data\n", "", "line 6 should be"),
    ],
)
def test_faults(path, old, new, message):
    with pytest.raises(InputError, match=rf"^a\.arff: .*{message}"):
        read(path, CLEAN.replace(old, new))


@pytest.mark.skipif(not WEKA_EXAMPLES.is_dir(), reason="needs Debian's weka")
@pytest.mark.parametrize(
    "name", ["diabetes", "ionosphere", "iris", "unbalanced", "weather.numeric"]
)
def test_wekas_examples_agree_with_scipy(name):
    data, header = scipy_arff.loadarff(WEKA_EXAMPLES / f"{name}.arff")
    *features, target = header.names()
    table = read(WEKA_EXAMPLES / f"{name}.arff", target=target)
    assert labels(table) == [label.decode() for label in data[target]]
    for column, feature in zip(table.schema.columns, features, strict=True):
        expected = [cell.decode() if column.values else cell for cell in data[feature]]
        assert cells(table, column.name) == expected
