import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from humlens.audit.tables import read_table
from humlens.errors import UsageError

FILES = ["cats/a.jpg", "cats/b.jpg", "dogs/é.jpg"]
VALUES = [[1.5, -2], [1234.25, 0.004], [3, 7]]


def read(tmp_path, text, files=FILES):
    (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(tmp_path / "t.csv", files).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n1234.25,0.004\n3,7",
        "\ufeffx,y\r\n1.5,-2\r\n\r\n1234.25,4e-3\r\n,\r\n3,7\r\n",
        "My feature, second try\n\nx;y\n1,5;-2\n1.234,25;0,004\n3;7\n",
        "sep=;\nResults 2024;;\nx;y;\n1,5;−2;\n1 234,25;0,004;\n3;7;\n",
        '"1,5",-2\n"1234,25","0,004"\n3,7\n',
        '1.5,-2\n"1,234.25",.004\n3,7\n',
        "# x y\n1.5   -2\n 1234.25 0.004\n3 7\n",
        "x\ty\n1.5\t-2\n1234.25\t0.004\n3\t7\n",
        ",0,1\n0,1.5,-2\n1,1234.25,0.004\n2,3,7\n",
        "x,y,label,remark\n1.5,-2,0,\n1234.25,0.004,0,blurred\n3,7,1,\n",
        "0,1\n1.5,-2\n1234.25,0.004\n3,7\n",
        "file,class,x,y\nE\u0301.JPG,dog,3,7\nb.jpg,cat,1234.25,0.004\na.jpg,cat,1.5,-2\nTotal,,1238.75,5.004\n",
        "C:\\photos\\dogs\\é.jpg;3;7\ncats/a.jpg;1,5;-2\nb;1234,25;0,004\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(tmp_path, text):
    assert read(tmp_path, text) == VALUES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("1;2\n3;4\n", "2 rows of numbers for 3 pictures"),
        ("1;2\n3;n/a\n5;6\n", "line 2 has 'n/a'"),
        ("1;2;3\n3;;4\n5;6;7\n", "line 2 has ''"),
        ("1.5;2\n3,5;4\n5;6\n", "line 2 has '3,5'"),
        ("1,5,2\n3,4\n5,6\n", "line 1 has 3 cells"),
        ("0,5\n0,25\n1,75\n", "decimal comma"),
        ("x,y\n0,5,1,5\n0,2,1,3\n0,1,1,9\n", "names 2 columns"),
        ("1.234;5\n2;6\n3;7\n", "decimals or thousands"),
        ("a.jpg,1.5\nb.jpg,2\nc.jpg,3\n", "no row names dogs/é.jpg"),
        ("a.jpg,1.5\nb.jpg,2\né.jpg,3\na.jpg,4\n", "lines 1 and 4"),
        ("1e999\n2\n3\n", "not finite"),
        ("1\t2\n3\t4\n5\t6\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"t.csv cannot be used: .*{cause}"):
        read(tmp_path, text)


def test_numbers_under_a_heading_for_names_are_names(tmp_path):
    assert read(tmp_path, "id,x\n2,0.5\n10,0.25\n", ["10.jpg", "2.jpg"]) == [[0.25], [0.5]]


@settings(max_examples=150)
@given(st.text('01.,;\t\n" -ea', max_size=30))
def test_any_text_is_read_or_refused(tmp_path, text):
    try:
        assert len(read(tmp_path, text)) == 3
    except UsageError as error:
        assert "t.csv" in str(error)


def test_npy_holds_only_real_numbers(tmp_path):
    np.save(tmp_path / "t.npy", np.arange(3))
    assert read_table(tmp_path / "t.npy", FILES).tolist() == [[0], [1], [2]]
    for wrong in (
        np.array([{}, {}, {}]),
        np.array(["a", "b", "c"]),
        np.array(1),
        np.full(3, np.nan),
        np.ones(3, complex),
    ):
        np.save(tmp_path / "t.npy", wrong)
        with pytest.raises(UsageError, match="cannot be used"):
            read_table(tmp_path / "t.npy", FILES)
