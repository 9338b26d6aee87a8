import pytest

from motorig.errors import InputError
from motorig.files.table import read_table

PLAIN = "time,front_brake\n0,0.5\n1.5,1\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-le"),
        ("Prüfung 3, 25 °C\n\n" + PLAIN).encode("cp1252"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "\t"),
        "# Front Brake , TIME ,\n\n 0.5 , 0 ,\n,,\n1,1.5,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(write, content):
    table = read_table(write("a.csv", content), ["time"])
    assert table.numbers("time").tolist() == [0, 1.5]
    assert table.numbers("front_brake").tolist() == [0.5, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no header"),
        ("time,a\n", "no rows"),
        ("time,a\n0,1\n\n1,x\n", "line 4: 'a' is 'x'"),
        ("time,a\n0,nan\n", "line 2: 'a' is 'nan'"),
        ("time,a\n0\n", "line 2: 'a' is empty"),
        ("time,a\n0,0,5\n", "line 2: has 3 cells.*decimal commas"),
        ("a,time\n1,0\n#DIV/0!,1\n", "line 3: 'a' is '#DIV/0!'"),
        ("time,a\n0,1_0\n", "'a' is '1_0'"),
        ('time,a\n0,"1,250"\n', "decimals or thousands"),
        ("time;a\n0,5;1.250\n", "decimals or thousands"),
        ("time,a,a\n0,1,2\n", "two columns"),
        (b"PK\3\4\0\0\x08\0" * 3 + b"abcdefgh" * 30, "not a text file"),
        ("time,a\n" + "0,1\n" * 500, "over the limit"),
    ],
)
def test_a_bad_table_says_where_and_why(write, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write("a.csv", content), ["time"], max_bytes=1000).numbers("a")


@pytest.mark.parametrize("cell", ["1250.5", "1250,5", "1,250.5", "1.250,5", "1 250,5", "1'250.5", "1.2505e3"])
def test_a_number_is_read_however_it_is_grouped(write, cell):
    table = read_table(write("a.csv", f"time;a;Notes\n0;{cell};flat out\n"), ["time"])
    table.refuse_unknown(["time", "a"])
    assert table.numbers("a").tolist() == [1250.5]
