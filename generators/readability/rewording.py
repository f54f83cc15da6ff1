"""Rules for rewriting one sentence: its words stay or give way to easier equals, and none is skipped or brought in."""

from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile

from torch import Tensor

from generators.decoding import rules
from generators.decoding.batch import Rule
from generators.decoding.network import Network
from generators.readability import easier
from generators.readability.bags import easier_forms
from generators.readability.edits import SENTENCE_WORDS, Attempt
from generators.readability.prompt import encode
from generators.readability.records import RewriteRequest
from generators.text import FUNCTION_WORDS, content_words, has_phrase, lemma, words

WANTED = 4.0  # in nats, for a word of a term to keep and against its easier equals
_JOINTS = frozenset(", ; : – — - and but so or which who that because while as after when with by to".split())


def rewording_rules(
    network: Network, request: RewriteRequest, sentence: str, own: Sequence[int], attempt: Attempt
) -> list[Rule]:
    """`own` holds the sentence's tokens."""
    allows, known, tokenizer = easier.licence(sentence), set(own), network.tokenizer
    terms = {word for term in request.keep if has_phrase(sentence, term) for word in content_words(term)}
    wanted = [word for word in words(sentence) if lemma(word) in terms]
    equals = {other for word in terms for other in easier.stand_ins(word)}
    free = " ".join(word for word in words(sentence) if lemma(word) not in terms)

    def brings(objects: Callable[[str], bool]) -> Callable[[int], bool]:
        def test(token: int) -> bool:
            piece = network.piece(token)
            return token not in known and piece[:1] == " " and piece[1:].isalpha() and objects(piece[1:])

        return test

    return [
        rules.ban([tokenizer.bos_token_id, tokenizer.pad_token_id, tokenizer.unk_token_id]),
        rules.ban([network.end], when=lambda tokens: len(tokens) < len(own) / 2 + 2),
        rules.no_repeat(4, unless_in=own),
        _swapping(network, free, attempt.swap),
        _no_skipping(network, own, attempt.hold + attempt.copy),
        _copying(network, own, attempt.copy),
        _stopping(network, SENTENCE_WORDS[request.level] * 0.6, attempt.stop),
        _wanting({encode(tokenizer, " " + word)[0] for word in wanted}),
        rules.ban_pairs(attempt.banned),
        rules.discourage(brings(lambda word: lemma(word) in equals), WANTED),
        rules.discourage(brings(lambda word: not allows(word)), attempt.hold),
    ]


def _swapping(network: Network, sentence: str, nats: float) -> Rule:
    """Where a hard word is the likeliest, favours its easier equals. A penalty on it would favour any other word."""

    def first(word: str) -> int:
        return encode(network.tokenizer, " " + word)[0]

    swaps = {first(word): list(set(map(first, forms))) for word, forms in easier_forms(sentence).items()}

    def rule(_: Sequence[int], scores: Tensor) -> None:
        array = scores.numpy()
        array[swaps.get(int(array.argmax()), [])] += nats

    return rule


def _no_skipping(network: Network, own: Sequence[int], nats: float) -> Rule:
    """The model likes to drop a modifier, going from the word before it straight to the word after."""
    pieces = [network.piece(token) for token in own]
    starts = [index for index, piece in enumerate(pieces) if piece[:1] == " " or not piece.isalnum()]
    gaps = []  # the first token of each content word, with the token before and the first token after
    for start, end in zip(starts[1:], starts[2:], strict=False):
        word = "".join(pieces[start:end]).strip()
        if word.isalpha() and lemma(word) not in FUNCTION_WORDS | easier.LIGHT and pieces[end][:1] == " ":
            gaps.append((own[start - 1], own[start], own[end]))
    articles = {token for article in (" a", " an", " A", " An") for token in encode(network.tokenizer, article)}

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        for before, word, after in gaps:
            if (tokens[-1] == before or {tokens[-1], before} <= articles) and word not in tokens:
                scores.numpy()[after] -= nats

    return rule


def _copying(network: Network, own: Sequence[int], nats: float) -> Rule:
    """Favours the next word, but not the next comma or conjunction, where a split belongs."""
    pairs = [(a, b) for a, b in pairwise(own) if network.piece(b).strip() not in _JOINTS]

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        if len(tokens) == 2:
            scores.numpy()[own[0]] += 3 * nats
        scores.numpy()[list({b for a, b in pairs if a == tokens[-1] and b not in tokens})] += nats

    return rule


def _stopping(network: Network, length: float, nats: float) -> Rule:
    (stop,) = encode(network.tokenizer, ".")

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        if len(list(takewhile(stop.__ne__, reversed(tokens[2:])))) >= length:
            scores.numpy()[stop] += nats

    return rule


def _wanting(wanted: set[int]) -> Rule:
    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        scores.numpy()[list(wanted.difference(tokens))] += WANTED

    return rule
