"""The RST relations we can write, and the connectives that signal each.

A connective carries its punctuation: ". However," opens a sentence, ", but" and " because" go on with one.
Connectives in one tuple take the same grammar after them, so one may stand for another.
"""

from dataclasses import dataclass

Family = tuple[str, ...]


@dataclass(frozen=True)
class Relation:
    label: str  # what the second unit does, in plain words
    example: str
    rst: str  # the RST class and label, as GUM names them
    families: tuple[Family, ...]
    # With the satellite first (SN): the relation whose wording is nearest, and the connectives.
    reverse: tuple[str, Family] | None = None

    @property
    def connectives(self) -> Family:
        return tuple(connective for family in self.families for connective in family)

    @property
    def nuclearity(self) -> str:
        return "NS" if self.reverse else "NN"


_CAUSE = (" because", ", since", ". This is because", ". The reason is that")
_RESULT = (", so", ". As a result,", ". Therefore,", ". That is why")

RELATIONS = {
    "cause": Relation(
        "gives the cause", "The road closed because the river rose.", "causal-cause", (_CAUSE,), ("result", _RESULT)
    ),
    "result": Relation(
        "gives the result", "The river rose, so the road closed.", "causal-result", (_RESULT,), ("cause", _CAUSE)
    ),
    "contrast": Relation(
        "contrasts with it",
        "Cats hunt alone, but wolves hunt in packs.",
        "adversative-contrast",
        ((", but", ", whereas", ". In contrast,", ". By contrast,", ". On the other hand,"),),
    ),
    "concession": Relation(
        "admits an obstacle",
        "We went out, although it was raining.",
        "adversative-concession",
        ((", although", ", even though", ", though", ". This is so even though", ". Admittedly,"),),
        ("contrast", (", yet", ". Even so,", ". Still,", ". Nevertheless,")),
    ),
    "condition": Relation(
        "sets a condition",
        "Seeds sprout if the soil is warm.",
        "contingency-condition",
        ((" if", " as long as", ", provided that", ". This is true if", ". That happens only if"),),
        ("result", (". If so,", ". In that case,")),
    ),
    "purpose": Relation(
        "gives the purpose",
        "Birds fly south to find food.",
        "purpose-goal",
        ((" to", " in order to", ". The aim is to", ". The goal is to"), (" so that", ". This is so that")),
        ("result", (". To that end,", ". For this purpose,")),
    ),
    "sequence": Relation(
        "says what came next",
        "She mixed the dough. Then she baked it.",
        "joint-sequence",
        ((", and then", ". Then", ". Later,", ". After that,", ". Next,"),),
    ),
    "circumstance": Relation(
        "says when it happens",
        "The lights failed when the storm hit.",
        "context-circumstance",
        ((" when",), (" while", ". At the time,", ". Meanwhile,")),
        ("sequence", (". At that point,", ". At that moment,")),
    ),
    "elaboration": Relation(
        "adds detail",
        "The town has a museum, which shows old boats.",
        "elaboration-additional",
        ((", which",), (". In particular,", ". Specifically,", ". More precisely,")),
        ("list", (". More generally,", ". Overall,")),
    ),
    "list": Relation(
        "adds another point",
        "Bees make honey, and they pollinate crops.",
        "joint-list",
        ((", and", ". Also,", ". In addition,", ". Moreover,"),),
    ),
    "evidence": Relation(
        "gives evidence",
        "The lake is cleaner. For example, trout have returned.",
        "explanation-evidence",
        ((". For example,", ". For instance,", ". In fact,", ". Indeed,"), (". The evidence is that",)),
        ("result", (". This shows that", ". This suggests that")),
    ),
    "means": Relation(
        "says how it is done",
        "Bats find insects by listening for echoes.",
        "mode-means",
        ((" by", ". This is done by"), (". To do this,",)),
        ("result", (". In this way,", ". By doing so,")),
    ),
}
NAMES = tuple(RELATIONS)


def wording(connective: str) -> str:
    """A connective as the model writes it: without the punctuation that ends the unit before."""
    return connective.lstrip(",. ")


def takes_clause(connective: str) -> bool:
    """Whether a subject and a verb must follow."""
    return not connective.endswith((" to", " by", "which"))
