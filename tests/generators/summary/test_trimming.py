import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.summary.trimming import forms
from generators.text import words


@pytest.mark.parametrize(
    ("sentence", "shorter"),
    [
        (
            "Ada Venn, 54, who owns the boatyard, has sold twelve boats to the city.",
            "Ada Venn has sold twelve boats to the city.",
        ),
        (
            "The council closed the old harbour bridge on Monday, leaving drivers with a long detour.",
            "The council closed the old harbour bridge on Monday.",
        ),
        (
            "The council closed the old harbour bridge on Monday after a barge hit it.",
            "The council closed the old harbour bridge on Monday.",
        ),
    ],
)
def test_an_aside_or_a_tail_goes(sentence, shorter):
    assert forms(sentence) == [sentence, shorter]


@pytest.mark.parametrize(
    "sentence",
    [
        "The driver had been drinking all through the evening after a row, police said.",
        "The council will open the old harbour bridge only after engineers inspect it.",
        "The council did not close the old harbour bridge after a barge hit it.",
        "The old harbour bridge was closed to all traffic two days after a barge hit it.",
        "The old harbour bridge is unsafe for heavy traffic, according to one engineer.",
        "Brakeford (Wire)The council closed the old harbour bridge to all traffic.",
        "The new shop on the corner of the square sells shoes, clothing and toys.",
        'She said "we closed the old harbour bridge on Monday after a barge hit it" to reporters.',
    ],
)
def test_what_the_claim_depends_on_stays(sentence):
    assert forms(sentence) == [sentence]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("they closed bridges , who which after ( ) -- 54 was leaving".split()), max_size=25))
def test_a_form_only_leaves_words_out(parts):
    sentence = "We " + " ".join(parts).replace(" ,", ",") + "."
    for form in forms(sentence):
        rest = iter(words(sentence))
        assert all(word in rest for word in words(form))
