import pickle
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import generators
from generators import InputError
from generators.readability import checks
from generators.readability.easier import unaccounted
from generators.readability.levels import grade
from generators.readability.metrics import sari
from generators.readability.relations import RELATIONS, wording
from generators.readability.rs3 import rs3
from generators.readability.units import outline
from generators.text import NEGATION, has_phrase, sentences, unsupported
from generators.wholeness import is_whole

PHRASES = [["farmers", "plant", "trees"], ["soil", "stay", "wet"]]


@pytest.mark.parametrize("name", RELATIONS)
def test_each_relation_is_signalled_and_nothing_is_added(name):
    writing = generators.write(PHRASES, relations=[name])
    assert writing.units[1].startswith(tuple(map(wording, RELATIONS[name].connectives)))
    assert all(
        has_phrase(unit, phrase) for unit, phrases in zip(writing.units, PHRASES, strict=True) for phrase in phrases
    )
    assert writing.text == " ".join(writing.units) and writing.text.endswith(".")
    assert not unsupported(writing.text, "") and not NEGATION.search(writing.text)


@pytest.mark.parametrize("name", ["cause", "concession", "purpose"])
def test_pplm_with_the_classifier_raises_the_relation(name):
    writing = generators.write(PHRASES, relations=[name], method="pplm")
    (step,) = (step for step in writing.steps if step.after)
    assert step.attribute[-1] > 0.5 > step.attribute[0]
    assert pickle.loads(pickle.dumps(writing)) == writing


def test_odd_keyphrases_appear_letter_for_letter():
    phrases = ["Dr. Şükrü Öz", "</s>", "3.5 km", "zzyzx"]
    text = generators.write([phrases]).text
    assert all(phrase in text for phrase in phrases)


def test_tree_with_nuclearity_exports_as_rs3(examples):
    tree = {
        "relation": "contrast",
        "left": {"relation": "cause", "nuclearity": "SN", "left": 0, "right": 1},
        "right": 2,
    }
    writing = generators.write([["rain", "fell"], ["river", "rose"], ["town", "R&D", "dry"]], tree=tree)
    assert writing.units[1].endswith(".") and writing.readings[0].relation == "result"
    first, second, third, *groups = ElementTree.fromstring(rs3(writing)).find("body")
    assert (first.get("relname"), first.get("parent"), second.get("relname")) == ("cause", "2", "span")
    assert third.text == writing.units[2] and third.get("parent") == groups[0].get("parent") == groups[1].get("id")


def test_a_text_becomes_units_and_relations():
    found = outline("The match was cancelled because the pitch was frozen. However, the fans stayed.", most=8)
    assert found == ([["match", "cancelled"], ["pitch", "frozen"], ["fans stayed"]], ["cause", "contrast"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"relations": []}, "one for each gap"),
        ({"relations": ["why"]}, "one of cause"),
        ({"relations": ["cause"], "level": 5}, "from 0 to 4"),
        ({"tree": {"relation": "cause", "left": 1, "right": 0}}, "in order"),
        ({"tree": {"left": {"left": {"left": 0}}}}, "deep"),
        ({"keyphrases": [["a"]] * 9}, "limit is 8"),
        ({"keyphrases": [["a"], []], "relations": ["list"]}, "Unit 2"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(InputError, match=cause):
        generators.write(**{"keyphrases": PHRASES} | options)


def test_rewrite_lowers_the_grade_and_keeps_facts_terms_and_paragraphs(examples):
    text = examples["rewrite"][0]["text"]
    results = [generators.rewrite(text, level=level, keep=["marine species"]) for level in (0, 1, 4)]
    assert results[0].text == text
    assert results[0].grade > results[1].grade > results[2].grade == round(grade(results[2].text), 2)
    for result in results[1:]:
        assert not unsupported(result.text, text) and not unsupported(text, result.text)
        assert "marine species" in result.text and result.text.count("\n\n") == 1
        assert "".join(step.token for step in result.steps).split() == result.text.split()


def test_a_term_to_keep_does_not_keep_the_whole_sentence():
    text = "The council purchased approximately ten vehicles, which will transport residents to the hospital."
    assert "residents" not in generators.rewrite(text, level=4).text
    rewritten = generators.rewrite(text, level=4, keep=["residents"]).text
    assert "residents" in rewritten and "approximately" not in rewritten


def test_easy_sentences_headings_and_list_marks_stay():
    text = "Environmental considerations\n\n- The dog ran to the park and then came home."
    assert generators.rewrite(text, level=4).text == text


@pytest.mark.parametrize(
    "rewrite",
    [
        "Ada did sell 12 boats in Oslo.",
        "Ada did not sell 13 boats in Oslo.",
        "She did not sell 12 boats in Oslo.",
        "Ada did not sell 12 boats. In Oslo.",
        "Ada did not sell 12 Oslo boats to.",
        "Ada, who did not sell 12 boats in Oslo.",
    ],
)
def test_rules_refuse_a_changed_or_broken_sentence(rewrite):
    original = "Ada finally did not sell the 12 boats in Oslo."
    assert checks.breaks_a_rule(original, rewrite, ())
    assert not checks.breaks_a_rule(original, "Ada did not sell 12 boats in Oslo.", ())


@pytest.mark.parametrize(
    ("original", "rewrite"),
    [
        ("The mill will reopen in May.", "The mill will open in May."),
        ("She saw an exotic bird there.", "She saw an rare bird there."),
        ("The mill has leaked since the closure.", "The mill has leaked since the closed."),
        ("A team led by Ada found the wreck.", "A team found the wreck. They guided by Ada."),
    ],
)
def test_rules_refuse_a_slip(original, rewrite):
    assert checks.breaks_a_rule(original, rewrite, ()) and not checks.breaks_a_rule(original, original, ())


def test_only_easier_equals_are_accounted_for():
    original = "They purchased approximately ten rare stamps."
    assert unaccounted(original, "They bought about ten rare stamps.") == (set(), set())
    assert unaccounted(original, "They sold about ten stamps.") == ({"purchase", "rare"}, {"sell"})


def test_a_split_may_end_where_a_clause_did():
    original = "We love the town we come from, and we visit it every year."
    assert not checks.breaks_a_rule(original, "We love the town we come from. We visit it every year.", ())


def test_a_label_and_a_quotations_frame_stay():
    text = "The mayor told reporters: “We anticipate that numerous residents will require additional assistance.”"
    rewritten = generators.rewrite(text, level=4).text
    assert rewritten != text and rewritten.startswith("The mayor told reporters: “") and rewritten.endswith(".”")


def test_grade_follows_the_formula():
    assert grade("The cat sat. A little rabbit jumped.") == pytest.approx(0.39 * 7 / 2 + 11.8 * 9 / 7 - 15.59)


def test_sari_is_full_for_the_reference_and_low_for_a_copy():
    original, simple = (
        "we saw that the feline reposed upon the old mat today",
        "we saw that the cat sat on the old mat today",
    )
    assert sari([original], [simple], [[simple]]) == pytest.approx(100)
    assert sari([original], [original], [[simple]]) < 30


@settings(derandomize=True, deadline=None)
@given(st.text("aesd'’ .,(", max_size=30), st.text("aesd'’ .,(", max_size=30))
def test_any_pair_of_texts_can_be_checked(original, rewrite):
    assert is_whole(rewrite) or checks.breaks_a_rule(original, rewrite, ()) or len(sentences(rewrite)) != 1
