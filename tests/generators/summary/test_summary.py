import pickle

import pytest

import generators
from generators import InputError
from generators.summary.planning import standalone
from generators.summary.topics import topic_model
from generators.text import SENTENCE_END, content_words, sentences, unsupported

WILDLIFE = ["wildlife", "seals", "birds", "species"]


def test_topic_changes_what_the_summary_says(article):
    nature = generators.summarize(article, words=WILDLIFE)
    health = generators.summarize(article, words=["hospital", "patients", "disease"])
    assert "seals" in nature.text and "seals" not in health.text
    assert "patients" in health.text and "patients" not in nature.text
    assert nature.plain == health.plain
    assert "".join(step.token for step in nature.steps).strip() == nature.text
    assert nature.entropy_by_token["steered"][-1] == pytest.approx(nature.entropy)
    assert pickle.loads(pickle.dumps(nature)) == nature


def test_strength_zero_is_the_plain_summary(article):
    summary = generators.summarize(article, words=WILDLIFE, strength=0)
    assert summary.text == summary.plain
    assert not any(step.kl for step in summary.steps)


def test_pplm_alone_raises_the_topics_words(article):
    steps = [
        step
        for step in generators.summarize(article, words=["storm", "flood", "tax", "cost"], focus=False).steps
        if step.after
    ]
    assert steps and all(step.attribute[-1] > step.attribute[0] for step in steps)


def test_most_strength_invents_nothing_and_ends_whole(examples):
    for example in examples["summary"]:
        text = generators.summarize(example["article"], topic=example["topic"], strength=2).text
        assert SENTENCE_END.search(text) and not unsupported(text, example["article"])


def test_length_control(article):
    short, long = (generators.summarize(article * 2, strength=0, length=length).text for length in ("short", "long"))
    assert len(short) < len(long) / 1.5


def test_absent_topic_gets_the_plain_summary_and_a_notice(article):
    summary = generators.summarize(article, words=["opera", "soprano"])
    assert summary.text == summary.plain and "says nothing" in summary.notice


def test_topic_in_the_last_paragraph_of_a_long_text_is_found(examples):
    ending = "The city orchestra will stage a new opera in June. The soprano Mara Venn will sing the leading role."
    summary = generators.summarize(
        "\n\n".join([example["article"] for example in examples["summary"]] * 2 + [ending]), words=["opera", "soprano"]
    )
    assert "opera" in summary.text or "soprano" in summary.text
    assert summary.passages[-1].read and not all(passage.read for passage in summary.passages)


def test_short_text_is_not_padded():
    assert generators.summarize("The shop is shut. It opens on Monday.").text == "The shop is shut. It opens on Monday."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            {"article": "Der Zug kam am Abend zu spät an, weil die Strecke wegen eines Sturms gesperrt war. " * 4},
            "English",
        ),
        ({"article": "1 2 3 4 5 " * 20}, "English"),
        ({"article": "the word " * 10_001}, "limit is 20,000"),
        ({"strength": 3}, "from 0 to 2"),
        ({"strength": float("nan")}, "from 0 to 2"),
        ({"topic": "No such"}, "no topic"),
        ({"pplm": {"iterations": 1000}}, "from 1 to 10"),
        ({"model": "other"}, "option of summarize"),
    ],
)
def test_refusals(article, options, cause):
    with pytest.raises(InputError, match=cause):
        generators.summarize(**{"article": article} | options)


def test_examples_topics_are_in_their_articles(examples):
    for example in examples["summary"]:
        assert example["topic"] in [topic.name for topic, _ in topic_model().ranked(example["article"])[:5]]


def test_steered_summary_opens_with_the_story_and_adds_no_word(article):
    summary = generators.summarize(article, words=["hospital", "patients", "disease"])
    focused = " ".join(passage.text for passage in summary.passages if passage.focus > 0)
    assert content_words(summary.text) - {"say"} <= content_words(focused)
    assert len(content_words(sentences(summary.text)[0]) & content_words(summary.passages[0].text)) >= 3


def test_planned_sentences_stand_alone():
    article = [
        "OSLO (Reuters) -- Ingrid Halvorsen has resigned.",
        "Crowds met in New Brakeford.",
        "Farewell: Staff cheered as Halvorsen left Brakeford .",
        "Halvorsen waved.",
    ]
    assert list(standalone(article, [article[0], article[3]])) == ["Ingrid Halvorsen has resigned.", "Halvorsen waved."]
    assert list(standalone(article, [article[2]])) == ["Staff cheered as Ingrid Halvorsen left Brakeford."]


def test_summary_of_a_short_article_says_what_happened():
    article = (
        "Brakeford University will close its geology department next June. Enrolment has halved in ten years. "
        "The dean called the choice painful but necessary. Eleven lecturers will lose their jobs, and the union "
        "plans a strike over redundancy pay. The rock collection will go to the city museum."
    )
    text = generators.summarize(article, words=["union", "strike", "jobs"]).text
    assert "geology department" in text and "strike" in text


def test_a_byline_does_not_make_a_topic_present(article):
    assert "says nothing" in generators.summarize("By .\n\nNick Harris .\n\n" + article, words=["religion"]).notice


def test_a_dateline_without_a_space_is_dropped(article):
    text = generators.summarize("Oslo (CNN)" + article, words=WILDLIFE).text
    assert "Oslo" not in text and not unsupported(text, article)
