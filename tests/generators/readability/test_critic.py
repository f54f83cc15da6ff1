import pytest

import generators
from generators.readability import candidates, critic, rewriter
from generators.readability.prompt import encode


@pytest.mark.parametrize(
    ("given", "sound", "faulty"),
    [
        ("The film received an award nomination.", "The film was nominated for an award.", "The film won an award."),
        (
            "The inspector reprimanded the driver.",
            "The inspector scolded the driver.",
            "The driver scolded the inspector.",
        ),
        (
            "Passengers who lack a valid ticket will be fined.",
            "Passengers will be fined if they have no valid ticket.",
            "Passengers have no valid ticket. They will be fined.",
        ),
        ("keys; kitchen table", "The keys are on the kitchen table.", "The keys on the kitchen table."),
    ],
)
def test_only_the_sound_text_could_stand(given, sound, faulty):
    good, bad = critic.judge([(given, sound), (given, faulty)])
    assert good.odds > candidates.LEAST_ODDS > bad.odds


def test_the_fault_is_placed_on_the_wrong_word():
    text = "The council sold ten new buses."
    (verdict,) = critic.judge([("The council purchased ten new buses.", text)])
    tokenizer = rewriter.load().tokenizer
    assert text[verdict.fault :].startswith("sold")
    assert list(verdict.pair(tokenizer, text)) == encode(tokenizer, " council sold")


def test_a_sentence_stays_and_is_marked_when_the_critic_trusts_nothing(monkeypatch):
    text = "The council purchased approximately ten vehicles, which will transport residents to the hospital."
    monkeypatch.setattr(critic, "judge", lambda pairs: [critic.Verdict(-3, 4) for _ in pairs])
    result = generators.rewrite(text, level=4)
    assert result.text == text and result.sentences[0].state == "kept"


def test_a_faulted_unit_is_written_again_and_gets_a_notice(monkeypatch):
    asked = []

    def judge(pairs):
        asked.append({text for _, text in pairs})
        return [critic.Verdict(-3, text.index(" ") + 1) for _, text in pairs]

    monkeypatch.setattr(critic, "judge", judge)
    writing = generators.write([["keys", "kitchen table"]])
    openings = [{tuple(text.split()[:2]) for text in texts} for texts in asked]
    assert len(asked) > 1 and not openings[0] & openings[1]
    assert "Unit 1 may not read well" in writing.notice


def test_steps_without_a_subject_become_commands():
    assert generators.write([["mix", "flour", "sugar"], ["add", "eggs"]], relations=["sequence"]).text.startswith("Mix")
