import contextlib
import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import InputError
from generators.biography.facts import plan
from generators.biography.grid import file_text
from generators.biography.table import read_table

MIRA = [("name", "Mira Søby"), ("birth date", "21 April 1950"), ("occupation", "potter, teacher")]


def read(text):
    return [[(cell.key, cell.value) for cell in person] for person in read_table(text)]


@pytest.mark.parametrize(
    "text",
    [
        "name: Mira Søby\nbirth date: 21 April 1950\noccupation: potter, teacher",
        "\ufeffStaff list 2024\r\n\r\nname : Mira Søby\r\n\r\nbirth date: 1950-04-21\r\noccupation: potter, "
        "teacher\r\n",
        "- **name**: Mira Søby\n- **birth date**: 21/04/1950\n- **occupation**: potter, teacher",
        "Mira Søby\nbirth date\t21 April 1950\nPersonal details\noccupation\tpotter, teacher",
        "Field;Value\nname;Mira Søby\nbirth date;21.04.1950\noccupation;potter, teacher",
        "name,Mira Søby\nbirth date,4/21/1950\noccupation,potter, teacher",
        'Our people,,\n,,\nname,birth date,occupation\nMira Søby,21 April 1950,"potter, teacher"',
        "sep=|\nname|birth date|occupation\nMira Søby|21 April 1950|potter, teacher",
        "name         Mira Søby\nbirth date   21 April 1950\noccupation   potter, teacher",
        "| Key | Value |\n|---|---|\n| name | [Mira Søby](x) |\n| birth date | 21 April 1950 |\n| occupation | "
        "potter, teacher |",
        json.dumps(dict(MIRA)),
        json.dumps(MIRA),
        "```csv\nname;birth date;occupation\n;(day);\nMira Søby;21-Apr-1950;potter, teacher\nTotal;;1\n```",
        "Mira Søby\tname\n1950-04-21\tbirth date\npotter, teacher\toccupation",
        json.dumps(
            {"people": [{"name": "Mira Søby", "birth": {"date": "1950-04-21"}, "occupation": "potter, teacher"}]}
        ),
        "{{Infobox person\n|name=Mira Søby<ref>x</ref>\n|birth date={{birth date and age|df=y|1950|4|21}}\n"
        "|image=\n|occupation=[[Pottery|potter]], teacher}}",
    ],
)
def test_every_form_of_a_table_reads_the_same(text):
    assert read(text) == [MIRA]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (path := tmp_path / "t.txt").write_bytes("\n".join(f"{key}: {value}" for key, value in MIRA).encode(encoding))
    assert read(file_text(path)) == [MIRA]


def test_workbook_with_a_title_and_real_dates(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Our people"],
        [],
        [key for key, _ in MIRA],
        ["Mira Søby", datetime.datetime(1950, 4, 21), "potter, teacher"],
    ):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read(file_text(tmp_path / "t.xlsx")) == [MIRA]


@pytest.mark.parametrize("heading", ["Role", "Badge colour"])
def test_two_column_sheet_is_one_person_a_row(heading):
    assert read(f"Name,{heading}\nAda,Red\nBo,Blue") == [
        [("Name", "Ada"), (heading, "Red")],
        [("Name", "Bo"), (heading, "Blue")],
    ]


def test_repeated_keys_and_ambiguous_dates_stay():
    assert read("award: A\naward: B\nborn: 01/02/1990") == [[("award", "A"), ("award", "B"), ("born", "01/02/1990")]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("a\0b: c", "binary"),
        ("name: A\nbirth date: 18374", "day number"),
        ("name,Al,Notes\noccupation,poet,checked\nspouse,Bo,", "'Notes' is neither"),
        ("just a sentence", "No table"),
        ('{"name": "A",', "JSON"),
        ('{"a":' * 9 + "1" + "}" * 9, "nesting"),
        ("[" * 100_000, "JSON"),
        ("{{Infobox x|a=" + "{{b|" * 50, "nesting"),
        ("{{Infobox person|name=A", "not closed"),
        ("Ada,Red,3\nBo,Blue,4", "headings"),
        ("".join(f"key {i}: v\n" for i in range(201)), "limit is 200"),
        ("Name,Role\n" + "A,B\n" * 501, "limit is 500"),
        ("name: " + "x" * 2001, "limit is 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tables_get_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(text)


def test_damaged_and_oversized_workbooks(tmp_path):
    (tmp_path / "a.xlsx").write_text("no zip")
    with pytest.raises(InputError, match="could not be read"):
        file_text(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "b.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big", bytes(31_000_000))
    with pytest.raises(InputError, match="unpacked"):
        file_text(tmp_path / "b.xlsx")


VALUES = st.text('abÉł李 ,;|:"=', min_size=1, max_size=12).map(lambda text: " ".join(f"x{text}".split()))


@given(st.lists(st.tuples(VALUES, VALUES, VALUES), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_a_saved_sheet_reads_back(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("Name", "Role", "Team"), *rows])
    assert read(out.getvalue()) == [list(zip(("Name", "Role", "Team"), row, strict=True)) for row in rows]


PIECES = [
    "name",
    "born",
    "children",
    "office",
    "term_start",
    "years active",
    "works",
    "3",
    "1990",
    "²",
    "{{Infobox x",
    "{{",
    "}}",
    "[[",
    *':,;\t\n|="[]{}()- ',
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_plan_or_a_message(text):
    with contextlib.suppress(InputError):
        for person in read_table(text):
            _, paragraphs = plan({index: (cell.key, cell.value) for index, cell in enumerate(person)})
            assert all(0 <= cell < len(person) for facts in paragraphs for fact in facts for cell in fact.cells)
