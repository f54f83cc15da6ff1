import copy
from dataclasses import replace

import pytest
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict

from generators.decoding import int8, long_attention, loop, rules
from generators.decoding.adapters import with_adapter
from generators.decoding.attributes import Bag, Class
from generators.decoding.batch import Row
from generators.decoding.network import HIDDEN, Memory, Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import PAPER, PPLMSettings

SOURCES = [[5, 9, 14, 33, 8, 71, 20, 2], [40, 41, 7, 2], [12, 12, 90, 55, 3, 2]]
GENTLE = PPLMSettings(step=0.3, gamma=1.0)
BAG = [[30], [31], [60, 61]]


def new_row(network, **options):
    return Row(**{"tokens": [network.start], "stops": frozenset([network.end]), "limit": 16} | options)


def written(network, source=SOURCES[0], beams=1, **options):
    row = new_row(network, **options)
    loop.finish(network, network.encode([source]), [row], beams=beams)
    return row


@pytest.mark.parametrize("beams", [1, 4])
def test_batch_without_controls_matches_transformers(model, beams):
    network = Network(model)
    rows = [new_row(network, source=index) for index in range(len(SOURCES))]
    loop.finish(network, network.encode(SOURCES), rows, beams=beams)
    for row, source in zip(rows, SOURCES, strict=True):
        options = {"num_beams": beams, "early_stopping": True} if beams > 1 else {}
        assert row.tokens == model.generate(torch.tensor([source]), max_length=16, **options)[0].tolist()


def test_zero_strength_matches_plain_decoding(model):
    network = Network(model)
    assert written(network, steering=[Steering(Bag(BAG), replace(PAPER, step=0))]).tokens == written(network).tokens


@pytest.mark.parametrize(
    "steering", [[], [Steering(Bag(BAG, reach=0.3), replace(GENTLE, layers=1, every_token=False))]]
)
def test_drafting_saves_passes_and_changes_nothing(model, steering):
    network = Network(model)
    options = {"steering": steering, "rules": [rules.no_repeat(2)], "stops": frozenset()}
    slow = written(network, **options)
    fast = new_row(network, draft=[*slow.tokens[:8], 77, *slow.tokens[8:]], **options)
    passes = len(list(loop.decode(network, network.encode(SOURCES[:1]), [fast])))
    assert fast.tokens == slow.tokens
    assert steering or passes < len(slow.tokens) / 2


def test_rewound_row_writes_the_same_again(model):
    network = Network(model)
    row = written(network, stops=frozenset())
    whole = row.tokens[:]
    row.rewind(5)
    loop.finish(network, network.encode(SOURCES[:1]), [row])
    assert row.tokens == whole


def test_deleted_cell_gets_no_attention(model):
    network = Network(model)
    memory = network.encode(SOURCES[:1])
    scrambled = Memory(memory.states, [tuple(part.clone() for part in pair) for pair in memory.pairs], memory.padding)
    for part in (part for pair in scrambled.pairs for part in pair):
        part[:, :, 2:5] = torch.randn_like(part[:, :, 2:5]) * 5
    mask = torch.tensor([0, 0, HIDDEN, HIDDEN, HIDDEN, 0, 0, 0])

    def first_state(source, bias):
        row = new_row(network, bias=bias)
        loop.finish(network, source, [row])
        return row.states[0]

    assert torch.equal(first_state(memory, mask), first_state(scrambled, mask))
    assert not torch.allclose(first_state(memory, None), first_state(scrambled, None))


@pytest.mark.parametrize("quantized", [False, True])
@pytest.mark.parametrize("layers", [1, 0])
@pytest.mark.parametrize("kind", ["bag", "classifier"])
def test_pplm_raises_the_attributes_probability(model, kind, layers, quantized):
    if quantized and not int8.supported():
        pytest.skip("int8 needs an x86 processor")
    if quantized:
        int8.quantize(model)
    network = Network(model)
    classifier = torch.nn.Linear(32, 12).requires_grad_(False)
    attribute = Bag(BAG) if kind == "bag" else Class(classifier, 1, position=4)
    row = written(network, steering=[Steering(attribute, replace(GENTLE, layers=layers))], stops=frozenset())
    steps = [step for step in row.steps.values() if step.after]
    assert len(steps) == 1 if kind == "classifier" else len(steps) > 5
    assert sum(step.attribute[-1] > step.attribute[0] for step in steps) >= 0.8 * len(steps)
    assert all(len(step.attribute) == GENTLE.iterations + 1 and step.kl > 0 for step in steps)
    assert [norm > 0 for norm in steps[0].layers] == ([False, False, True] if layers else [True] * 3)


def test_offset_stays_in_the_newest_cache_positions(model):
    network = Network(model)
    given = [network.start, 10, 11, 12, 13, 14, 15]
    clean = written(network, tokens=given[:], limit=8)
    pushed = written(
        network, tokens=given[:], limit=8, steering=[Steering(Bag(BAG), replace(GENTLE, window=2, layers=1))]
    )
    changed = (clean.cache - pushed.cache).abs().amax((0, 1, 2, 4)) > 1e-4
    assert changed.tolist() == [False] * 4 + [True, True, False]


def test_bag_finishes_long_words_and_repeats_none():
    bag = Bag(BAG)
    assert bag.next_tokens([5, 60]) == [61]
    assert bag.next_tokens([30, 60, 61]) == [31]
    assert not bag.wanted([30, 31, 60, 61])


@pytest.mark.skipif(not int8.supported(), reason="int8 needs an x86 processor")
def test_int8_row_is_near_float_and_independent_of_its_batch():
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(64, 32), torch.randn(3, 64) * torch.tensor([[1.0], [100.0], [0.01]])
    layer = int8.Int8Linear(linear)
    assert torch.equal(layer(rows)[0], layer(rows[:1])[0])
    assert torch.allclose(layer(rows)[0], linear(rows)[0], atol=0.05)


def test_adapter_matches_peft_and_leaves_the_shared_base_alone(model):
    config = LoraConfig(r=2, lora_alpha=4, target_modules="all-linear", init_lora_weights=False)
    theirs = get_peft_model(copy.deepcopy(model), config)
    before = written(Network(model))
    ours = with_adapter(model, get_peft_model_state_dict(theirs, save_embedding_layers=False), scale=2)
    adapted, merged = written(Network(ours)), written(Network(theirs.merge_and_unload()))
    assert adapted.tokens == merged.tokens and adapted.score == pytest.approx(merged.score, abs=1e-2)
    assert written(Network(model)).score == before.score != adapted.score
    assert {weight.data_ptr() for weight in ours.parameters()} == {weight.data_ptr() for weight in model.parameters()}


def test_sources_encoded_apart_give_the_same_texts(model):
    network = Network(model)
    rows = [new_row(network, source=index) for index in range(len(SOURCES))]
    loop.finish(network, Memory.joined([network.encode([source]) for source in SOURCES]), rows)
    assert [row.tokens for row in rows] == [written(network, source).tokens for source in SOURCES]


@pytest.mark.parametrize("model", ["bart"], indirect=True)
def test_long_attention_is_near_the_exact_one(model):
    sources = [torch.randint(3, 96, (long_attention.LONG + 20,)).tolist() for _ in range(2)]
    exact, padded = (Network(model).encode(own).states for own in (sources, [sources[0], SOURCES[0]]))
    long_attention.use(model)
    quick = Network(model).encode(sources).states
    assert not torch.equal(quick, exact) and torch.cosine_similarity(quick, exact, -1).min() > 0.99
    assert torch.equal(Network(model).encode([sources[0], SOURCES[0]]).states, padded)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_gpu_agrees_with_cpu(model, dtype):
    options = {
        "tokens": [model.config.decoder_start_token_id, 10, 11],
        "limit": 4,
        "steering": [Steering(Bag(BAG), GENTLE)],
    }
    on_gpu = written(Network(copy.deepcopy(model).to("cuda", dtype)), **copy.deepcopy(options))
    on_cpu = written(Network(model), **options)
    assert torch.cosine_similarity(on_gpu.states[-1].float().cpu(), on_cpu.states[-1], 0) > 0.95
    assert on_gpu.steps[3].attribute == pytest.approx(on_cpu.steps[3].attribute, abs=0.05)
