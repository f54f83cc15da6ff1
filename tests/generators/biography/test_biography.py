import pickle

import pytest

import generators
from generators.biography import grammar
from generators.biography.facts import plan
from generators.biography.parent import parent
from generators.text import unsupported


def biography(table, **options):
    (one,) = generators.biographies(table, **options)
    return one


def test_examples_state_every_fact_once_and_nothing_else(examples):
    sentences = []
    for example in examples["biography"]:
        for one in generators.biographies(example["table"]):
            assert all(cell.mentions == 1 for cell in one.cells if cell.state != "ignored"), one.text
            assert not unsupported(one.text, " ".join(f"{cell.key} {cell.value}" for cell in one.cells))
            assert all(sentence.cells for sentence in one.sentences)
            assert pickle.loads(pickle.dumps(one)) == one
            sentences += one.sentences
    assert sum(sentence.from_phrasebook for sentence in sentences) <= len(sentences) / 10


@pytest.mark.parametrize(
    ("table", "has", "lacks"),
    [
        ("name: 李小龙 Şahin-Øre\noccupation: actor", "李小龙 Şahin-Øre is an actor.", "They"),
        ("name: Mary Smith\noccupation: poet\nhobbies: chess\nspouse: Al", "They", "She"),
        ("name: A B\nborn: 3 May 1650\noccupation: poet", "was a poet", " is "),
        ("name: A B\nborn: May 3, 1945 (age 79) Lyon, France", "May 3, 1945 in Lyon, France", "79"),
        ("name: A B\nbirth date: 01/02/1990", "01/02/1990", "January"),
        ("name: A B\ninfluenced: Cy Dee", "influenced Cy Dee", " by "),
        ("name: A B\nclub: Ajax\nclub: Lyon\nsport: football", "Ajax and Lyon", "born"),
        ("name: A B\noccupation: Hungarian engineer, Musician", "a Hungarian engineer and musician", "born"),
        ("name: A B\npartner: Cy (2007-2009)", "have included Cy", " is "),
        ("name: A B\nlucky number: 7", "lucky number is 7", "born"),
        ("birth name: Ana Ro\noccupation: pilot", "Ana Ro is a pilot", "This person"),
        ("occupation: pilot\nemployer: Skyline", "This person is a pilot", "They"),
        ("name: A B\nrole: nurse\nsalary: 50000\nemail: a@example.org", "nurse", "@"),
        ("name: A </s> B\nalias: <extra_id_0>", "A </s> B is also known as <extra_id_0>", "unk"),
    ],
)
def test_wording(table, has, lacks):
    text = biography(table).text
    assert has in text
    assert lacks not in text


def test_cells_can_be_left_out_or_included():
    one = biography(
        "name: A B\nrole: nurse\nphone: 555 0100\nimage: a.jpg\nhobbies: chess",
        leave_out=["Hobbies"],
        include=["phone"],
    )
    assert [cell.state for cell in one.cells] == ["stated", "stated", "stated", "ignored", "ignored"]


def test_longest_table_is_described_whole():
    one = biography(None, cells=[["name", "A B"], *([f"project {i} site", f"Plot {i}x"] for i in range(199))])
    assert all(f"project {i} site is Plot {i}x" in one.text for i in range(199))


def test_a_person_reads_the_same_in_a_sheet_and_alone(examples):
    header, *rows = examples["biography"][3]["table"].splitlines()
    together = generators.biographies("\n".join([header, *rows]))
    assert [one.text for one in together] == [biography(f"{header}\n{row}").text for row in rows]


@pytest.mark.parametrize("method", ["paper", "plain", "penalty"])
def test_unchecked_methods_describe_the_table(examples, method):
    assert "Tromsø" in biography(examples["biography"][0]["table"], method=method).text


def test_head_points_at_the_cell_being_said():
    (sentence,) = biography("name: A B\nbirth date: 3 May 1950\nbirth place: Lyon").sentences
    scores = sentence.scores[sentence.tokens.index(" Lyon")]
    assert sentence.columns[scores.index(max(scores))] == 2


@pytest.mark.parametrize(
    ("sentence", "true"),
    [
        ("He was born in Lyon and is associated with The Owls.", True),
        ("He was married to The Owls.", False),
        ("He died in Lyon.", False),
        ("She was born in Lyon.", False),
        ("He was born in Lyon in 1950.", False),
        ("He was influenced by Cy.", False),
        ("He was born in Lyon and was born in Lyon.", False),
    ],
)
def test_check_passes_only_what_the_table_gives(sentence, true):
    cells = [
        ("name", "Al"),
        ("gender", "male"),
        ("birth place", "Lyon"),
        ("associated acts", "The Owls"),
        ("influenced", "Cy"),
    ]
    person, (facts,) = plan(dict(enumerate(cells)))
    assert bool(grammar.check(sentence, person, facts, opens=False)) == true


@pytest.mark.parametrize(
    ("ending", "score"),
    [(" in the California band Grateful Dead.", 0.688), (".", 0.746), (" from Seattle, Washington.", 0.786)],
)
def test_parent_gives_the_published_values(ending, score):
    """The example of Dhingra et al. (2019), with the values that their implementation's test expects."""
    opening = "Michael Dahlquist (December 22, 1965 -- July 14, 2005) was a drummer"
    values = [
        "Michael Dahlquist",
        "December 22, 1965",
        "Seattle, Washington",
        "July 14, 2005",
        "Skokie, Illinois",
        "male",
        "drummer",
        "drums",
    ]
    found = parent(opening + ending, [opening + " in the Seattle band Silkworm."], values, table_weight=0.9)
    assert found[2] == pytest.approx(score, abs=5e-4)
