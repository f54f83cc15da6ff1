"""Rules for writing one unit: every keyphrase appears, and no name, number, negation or person that was not given."""

from collections.abc import Sequence

from torch import Tensor

from generators.decoding import rules
from generators.decoding.batch import Rule
from generators.decoding.network import HIDDEN, Network
from generators.readability.prompt import UNIT_END, encode
from generators.readability.relations import takes_clause, wording
from generators.readability.units import PERSONS
from generators.text import NEGATION, has_phrase, plain, unsupported, words
from generators.wholeness import DANGLING


def unit_rules(
    network: Network, keyphrases: Sequence[Sequence[str]], connectives: Sequence[str], start: int, given: Sequence[int]
) -> list[Rule]:
    """For the last unit of `keyphrases`, which begins at `start` with one of `connectives`, if there are any."""
    phrases, so_far = keyphrases[-1], " ".join(phrase for own in keyphrases for phrase in own)
    openings = {c: encode(network.tokenizer, " " + wording(c)) for c in connectives}
    found = [
        rules.ban([token for token in network.tokenizer.all_special_ids if token < len(network.embeddings)]),
        rules.no_repeat(3, unless_in=given),
        nothing_new(network, " ".join(phrases), so_far, start),
        covering(network, phrases, start),
        subject_first(network, phrases, [own for c, own in openings.items() if c[0] == "." and takes_clause(c)], start),
    ]
    return [rules.opening(list(openings.values()), start, then=found)] if openings else found


def covering(network: Network, phrases: Sequence[str], start: int) -> Rule:
    """The unit cannot end while a keyphrase is missing, and the longer it runs, the more the next one is favoured."""
    (end,) = encode(network.tokenizer, UNIT_END)
    spelled = [encode(network.tokenizer, " " + phrase) for phrase in phrases]
    patience = sum(map(len, spelled)) + 2 * len(phrases) + 5

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        written = list(tokens[start:])
        text = network.text(written)
        missing = [own for phrase, own in zip(phrases, spelled, strict=True) if not has_phrase(text, phrase)]
        late = len(written) - patience
        if missing or plain(text.split()[-1]) in DANGLING - {plain(phrase.split()[-1]) for phrase in phrases}:
            scores[end] = HIDDEN
        elif late > 0:
            scores[end] = min(0.0, float(scores[end]) + late)
        if missing and late > 0:
            own = missing[0]
            begun = max(size for size in range(len(own)) if written[len(written) - size :] == own[:size])
            own_score = max(float(scores[own[begun]]), -20.0)
            scores.sub_(2 * late)[own[begun]] = own_score

    return rule


def nothing_new(network: Network, given: str, so_far: str, start: int) -> Rule:
    """Strikes, among the likeliest tokens, those that would add a name, a number, a negation, a person or a stop.

    `given` holds this unit's keyphrases, and `so_far` those of the units before it too.
    """
    known = set(encode(network.tokenizer, f" {given} {given.title()}"))
    persons = PERSONS - {plain(word) for word in words(so_far)}
    if (
        unsupported("of " + so_far, "") or persons != PERSONS
    ):  # a name was given, so "he" and "she" can refer to someone
        persons -= {"he", "she", "his", "her", "him"}

    def objects(piece: str, opens: bool) -> bool:
        if (
            plain(piece.strip()) in persons
            and piece[0] == " "
            or NEGATION.search(piece.replace("'t", "n't"))
            and not NEGATION.search(given)
        ):
            return True
        return piece != UNIT_END and bool(
            set(piece) & set('.!?:;"“”()\n') or unsupported(piece if opens else "of" + piece, so_far)
        )

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        for token in scores.topk(12).indices.tolist():
            if token not in known and objects(network.piece(token), len(tokens) == start):
                scores[token] = HIDDEN

    return rule


def subject_first(network: Network, phrases: Sequence[str], openings: Sequence[list[int]], start: int) -> Rule:
    """After an opening such as "Later,", a sentence needs a subject, even if the keyphrases give only a verb."""
    verbs = ["to", *(first for first, *_ in map(str.split, phrases) if first.islower() and first.endswith("ed"))]
    banned = [encode(network.tokenizer, " " + verb)[0] for verb in verbs]
    return rules.ban(banned, when=lambda tokens: list(tokens[start:]) in openings)
