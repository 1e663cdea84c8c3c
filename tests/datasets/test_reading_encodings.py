"""A text file's encoding is UTF or Windows-1252, unless the user names another."""

import gzip

import pytest

from fewfit.errors import InputError
from fewfit.remedies import option
from reading import cells, labels, noted, read

TEXT = '"城市",y,结果\nx,p,好\n北京,q,差\n'


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (TEXT.encode("gbk"), "GBK"),
        (gzip.compress(TEXT.encode("gbk")), "gbk"),
        (TEXT.encode("utf-8-sig"), "utf8"),
        (("\ufeff" + TEXT).encode("utf-16-le"), "utf-16-le"),
    ],
    ids=["plain", "gzip", "marked UTF-8", "marked UTF-16"],
)
def test_a_named_encoding_is_used(tmp_path, content, encoding):
    table = read(tmp_path / "a.csv", content, "结果", encoding=encoding)
    assert (cells(table, "城市"), labels(table), table.notes) == (["x", "北京"], ["好", "差"], [])


def test_the_note_and_the_error_name_the_option(tmp_path):
    path = tmp_path / "a.csv"
    assert noted(read(path, TEXT.encode("gbk")), "Windows-1252", option("encoding", "gbk"))
    with pytest.raises(InputError, match=f"no column named.*{option('encoding', 'gbk')}"):
        read(path, target="结果")
    with pytest.raises(InputError, match=f"no column named.*{option('encoding', 'latin1')}"):
        read(path, target="结果", encoding="latin1")


@pytest.mark.parametrize(
    ("encoding", "message"),
    [
        ("utf-8", "row 3 cannot be read with"),
        ("chines", 'no encoding named "chines"'),
        ("hex", 'no encoding named "hex"'),
        ("idna", "cannot be read with"),
    ],
)
def test_a_wrong_encoding_is_refused(tmp_path, encoding, message):
    with pytest.raises(InputError, match=rf"^a\.csv: .*{message}"):
        read(tmp_path / "a.csv", "a,y\nx,p\n北京,q\n".encode("gbk"), encoding=encoding)


@pytest.mark.parametrize("value", ["×", "§", "µ²", "Ã©", "°±¼", "Ж", "😀"])
def test_a_short_utf_8_file_is_never_taken_for_another(tmp_path, value):
    table = read(tmp_path / "a.csv", f"a,y\n{value},p\nb,q\n".encode())
    assert (cells(table, "a"), table.notes) == ([value, "b"], [])


def test_other_encodings_are_asked_for_by_name(tmp_path):
    with pytest.raises(InputError, match=f"no byte-order mark.*{option('encoding', 'utf-16-le')}"):
        read(tmp_path / "a.csv", "name,y\nann,p\nbo,q\n".encode("utf-16-le"))
    with pytest.raises(InputError, match="neither UTF nor Windows-1252"):
        read(tmp_path / "a.csv", "a,y\n東、京,p\nb,q\n".encode("shift_jis"))
