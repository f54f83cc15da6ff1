"""The relations asked for, from a list or a tree, as one link for each gap between units."""

from dataclasses import dataclass
from typing import Any

from generators.errors import InputError, check_choice, shown
from generators.readability.relations import NAMES, RELATIONS, Family

DEEPEST = 2


@dataclass(frozen=True)
class Link:
    """Relates the units from `start` to just before `gap` with those from `gap` to just before `end`."""

    relation: str
    nuclearity: str
    start: int
    gap: int
    end: int

    @property
    def wording(self) -> tuple[str, Family]:
        """The relation that the model is told, and the connectives that may open the second part."""
        relation = RELATIONS[self.relation]
        return (
            relation.reverse if relation.reverse and self.nuclearity == "SN" else (self.relation, relation.connectives)
        )

    @property
    def joins_spans(self) -> bool:
        return self.end - self.start > 2


def from_list(relations: Any, units: int) -> tuple[Link, ...]:
    if not isinstance(relations, list | tuple) or len(relations) != units - 1:
        raise InputError(
            f"{units} units need a list of {units - 1} relations, one for each gap; not {shown(relations)}."
        )
    return tuple(_link(name, None, gap - 1, gap, gap + 1) for gap, name in enumerate(relations, 1))


def from_tree(tree: Any, units: int) -> tuple[Link, ...]:
    links: list[Link] = []

    def walk(node: Any, start: int, depth: int) -> int:
        """Returns the unit after the node's last."""
        if not isinstance(node, dict):
            if node != start or isinstance(node, bool):
                raise InputError(
                    f"A tree's leaves are the units' indexes in order: expected {start}, not {shown(node)}."
                )
            return start + 1
        if depth == DEEPEST:
            raise InputError(f"A tree is at most {DEEPEST} relations deep.")
        gap = walk(node.get("left"), start, depth + 1)
        end = walk(node.get("right"), gap, depth + 1)
        links.append(_link(node.get("relation"), node.get("nuclearity"), start, gap, end))
        return end

    if (leaves := walk(tree, 0, 0)) != units:
        raise InputError(f"The tree has {leaves} leaves, but there are keyphrases for {units} units.")
    return tuple(sorted(links, key=lambda link: link.gap))


def _link(name: Any, nuclearity: Any, start: int, gap: int, end: int) -> Link:
    name = name.strip().lower() if isinstance(name, str) else name
    check_choice("A relation", name, NAMES)
    nuclearity = nuclearity.upper() if isinstance(nuclearity, str) else nuclearity or RELATIONS[name].nuclearity
    check_choice("nuclearity", nuclearity, ("NS", "SN", "NN"))
    return Link(name, nuclearity, start, gap, end)
