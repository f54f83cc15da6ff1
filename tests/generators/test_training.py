"""Training runs for real here, on tiny models and on data written for the test."""

import gzip
import json

import pytest
import torch
from safetensors.torch import load_file
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BartConfig,
    T5Config,
)

from controllers.cli import main
from generators import ModelError, catalog, models, training
from generators.storage import load_json
from generators.summary.topics import TopicModel

HARD = (
    "The committee postponed the annual festival because torrential rain flooded the fields, and residents "
    "remained indoors."
)
EASY = "The committee put off the annual festival. Heavy rain flooded the fields, and residents stayed indoors."


def tiny(folder, name, config, kind=AutoModelForSeq2SeqLM):
    kind.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(catalog.fetch(name)).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def bart(tmp_path):
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 16))
    }
    return tiny(tmp_path / "bart", catalog.BART_LARGE, BartConfig(vocab_size=50264, d_model=16, **sizes))


def learned(folder):
    return any(
        weight.any() for name, weight in load_file(folder / "adapter_model.safetensors").items() if "lora_B" in name
    )


def test_readability_trains_on_a_newsela_folder(tmp_path, bart, monkeypatch):
    (tmp_path / "articles").mkdir()
    index = ["slug,language,title,grade_level,version,filename", "fair,es,Feria,12,0,absent.txt"]
    for version, text in ((0, HARD), (4, EASY)):
        (tmp_path / "articles" / f"fair.en.{version}.txt").write_text(text)
        index.append(f"fair,en,Fair,{12 - 2 * version},{version},fair.en.{version}.txt")
    (tmp_path / "articles_metadata.csv").write_text("\n".join(index))
    assert (
        main(
            [
                "train",
                "readability",
                "--newsela",
                str(tmp_path),
                "--base",
                bart,
                "--out",
                str(tmp_path / "out"),
                "--examples",
                "48",
            ]
        )
        == 0
    )
    assert learned(tmp_path / "out/writer") and learned(tmp_path / "out/rewriter")
    assert "torrential" in load_json(tmp_path / "out/writer/bags.json")["levels"][0]
    monkeypatch.setenv("STEERLIGHT_ASSETS", str(tmp_path / "out"))
    assert models.trained_network.__wrapped__("writer").model.config.d_model == 16


def test_biography_trains_with_its_head(tmp_path):
    base = tiny(
        tmp_path / "t5",
        catalog.T5,
        T5Config(d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2, decoder_start_token_id=0),
    )
    (tmp_path / "biography").mkdir()
    record = {
        "cells": [["name", "Al Bo"], ["occupation", "poet"], ["birth_place", "Lyon"]],
        "references": ["Al Bo is a poet."],
        "split": "train",
    }
    for name in ("synthbio", "infotabs_people_tables"):
        (tmp_path / f"biography/{name}.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    assert (
        main(["train", "biography", str(tmp_path), "--base", base, "--examples", "32", "--out", str(tmp_path / "out")])
        == 0
    )
    assert learned(tmp_path / "out/biography") and (tmp_path / "out/biography/head.safetensors").is_file()


def test_interrupted_training_resumes_to_the_same_weights(tmp_path, bart, monkeypatch):
    monkeypatch.setattr(training, "SAVE_EVERY", 2)
    steps = []

    class Interrupted(training.Student):
        def loss(self, batch):
            steps.append(1)
            if len(steps) == 4:
                raise KeyboardInterrupt
            return super().loss(batch)

    def run(kind, name):
        torch.manual_seed(0)
        examples = [{"source": [0, 10 + i, 2], "target": [0, 20 + i, 2]} for i in range(6)]
        training.fit(kind(bart, rank=2), examples, training.Schedule(out=tmp_path / name), rate=0.01, size=1)
        return load_file(tmp_path / name / "adapter_model.safetensors")

    with pytest.raises(KeyboardInterrupt):
        run(Interrupted, "resumed")
    resumed, whole = run(Interrupted, "resumed"), run(training.Student, "whole")
    assert len(steps) == 4 + 4
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


def test_critic_trains_and_goes_on_from_an_adapter(tmp_path):
    config = AutoConfig.from_pretrained(catalog.fetch(catalog.ENTAILMENT))
    config.update({"hidden_size": 16, "pooler_hidden_size": 16, "intermediate_size": 16})
    config.update({"num_hidden_layers": 1, "num_attention_heads": 2})
    base = tiny(tmp_path / "base", catalog.ENTAILMENT, config, AutoModelForSequenceClassification)
    train = ["train", "critic", str(tmp_path), "--base", base, "--examples"]
    assert main([*train, "64", "--out", str(tmp_path / "first")]) == 0
    assert (
        main([*train, "16", "--out", str(tmp_path / "second"), "--from", str(tmp_path / "first"), "--seed", "1"]) == 0
    )
    first, second = (load_file(tmp_path / name / "critic/head.safetensors")["weight"] for name in ("first", "second"))
    assert learned(tmp_path / "first/critic") and torch.allclose(first, second, atol=0.005)
    assert load_json(tmp_path / "second/critic/steerlight.json")["examples"] == 80


def test_topics_fit_on_own_documents_and_can_be_used(tmp_path, examples):
    for number in range(12):
        (tmp_path / f"{number}.txt").write_text(examples["summary"][number % 2]["article"])
    assert main(["train", "topics", str(tmp_path), "--out", str(tmp_path / "out")]) == 0
    model = TopicModel.open(tmp_path / "out/topics")
    tops = [model.ranked(example["article"])[0][0] for example in examples["summary"][:2]]
    assert "barrier" in tops[0].words and "phone" in tops[1].words


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "topics.json").write_text('{"format": 2}')
    with pytest.raises(ModelError, match="format 2"):
        TopicModel.open(tmp_path)
