"""A written text with its RST diagram, a rewrite with its word diff, and the grade against the levels' bands."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from controllers.views.markup import actions, card, download, esc, folded, marked
from generators.readability.levels import BANDS
from generators.readability.records import Change, Levelled, Rewriting, Writing
from generators.readability.rs3 import rs3

CAUTION = "The checks miss some changes of meaning. Read “What changed” before you pass the text on."
LOWEST, HIGHEST = 2, 16  # the grades at the ends of the scale


def _with_hard_words(text: str, record: Levelled) -> str:
    return marked(text, set(record.hard_words).__contains__, "hard")


def gauge(record: Levelled, *, before: float | None = None) -> str:
    def at(grade: float) -> float:
        return (min(max(grade, LOWEST), HIGHEST) - LOWEST) / (HIGHEST - LOWEST) * 100

    bands = "".join(
        f'<span class="band{" asked" * (level == record.level)}" '
        f'style="left:{at(band.low):.1f}%;width:{at(band.high) - at(band.low):.1f}%">{level}</span>'
        for level, band in enumerate(BANDS)
    )
    pins = f'<span class="pin" style="left:{at(record.grade):.1f}%">▲</span>' if record.text else ""
    pins += f'<span class="pin was" style="left:{at(before):.1f}%">△</span>' if before is not None else ""
    was = f", from △ {before:.1f}" if before is not None else ""
    caption = (
        f"<b>▲ Grade {record.grade:.1f}</b>{was}. Level {record.level} is {BANDS[record.level].label}. Words with "
        "a wavy line are hard for it."
    )
    return f'<div class="gauge">{bands}{pins}</div><p class="hint">{caption}</p>'


def written(writing: Writing) -> str:
    aside = actions("text", [writing], download("rs3", "text.rs3", rs3(writing))) if writing.done else ""
    text = card(
        "Text", f'<p class="text written">{_with_hard_words(writing.text, writing)}</p>{gauge(writing)}', aside=aside
    )
    hint = (
        "Each arc runs from the supporting part to the main one (●), or joins equals. Under the relation asked "
        "for is the one that the classifier reads."
    )
    return text + card("Structure", _diagram(writing), hint=hint)


def _diagram(writing: Writing) -> str:
    """Units stand one under another, so that eight fit a phone. Arcs are drawn beside them."""
    count = len(writing.links) + 1
    units = [*writing.units, *["…"] * (count - len(writing.units))]
    cells = [
        f'<div class="unit" style="grid-row:{2 * i + 1}/span 2"><sup>{i + 1}</sup>{esc(unit)}</div>'
        for i, unit in enumerate(units)
    ]
    for index, link in enumerate(writing.links):
        reading = writing.readings[index] if index < len(writing.readings) else None
        read = (
            f"{'✓' if reading.relation == link.wording[0] else '≠'} {reading.relation} {reading.probability:.0%}"
            if reading
            else ""
        )
        top, bottom = (
            link.start + link.gap + 1,
            link.gap + link.end + 1,
        )  # the grid lines through the middle of each part
        cells.append(
            f'<div class="arc {link.nuclearity}" '
            f'style="grid-row:{top}/{bottom};grid-column:{3 if link.joins_spans else 2}">'
            f"<span><b>{link.relation}</b><small>{read}</small></span></div>"
        )
        spans = [(a, b) for a, b in ((link.start, link.gap), (link.gap, link.end)) if b - a == 1 and link.joins_spans]
        cells += [f'<div class="lead" style="grid-row:{2 * a + 1}"></div>' for a, _ in spans]
    return f'<div class="rst" style="grid-template-rows:repeat({2 * count},1fr)">{"".join(cells)}</div>'


def rewritten(rewriting: Rewriting) -> str:
    def sentence(change: Change) -> str:
        text = _with_hard_words(change.text, rewriting)
        return f'<span class="kept">{text}<sup>kept</sup></span>' if change.state == "kept" else text

    aside = actions("rewrite", [rewriting]) if rewriting.done else ""
    body = (
        '<div class="text rewritten scroll">'
        f"{_paragraphs(rewriting.sentences, [sentence(c) for c in rewriting.sentences])}</div>"
    )
    text = card("Rewrite", body + gauge(rewriting, before=rewriting.original_grade), hint=CAUTION, aside=aside)
    if not rewriting.done:
        return text
    changes = _paragraphs(rewriting.sentences, [_diff(change) for change in rewriting.sentences])
    return text + folded(
        "What changed",
        f'<div class="text">{changes}</div>',
        hint="Struck-out words were removed, and underlined ones added.",
    )


def _paragraphs(changes: Sequence[Change], parts: Sequence[str]) -> str:
    found: dict[int, list[str]] = {}
    for change, part in zip(changes, parts, strict=True):
        found.setdefault(change.paragraph, []).append(part)
    return "".join(f'<p class="lines">{" ".join(own)}</p>' for own in found.values())


def _diff(change: Change) -> str:
    old, new = change.original.split(), change.text.split()
    parts = []
    for operation, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, added = esc(" ".join(old[a:b])), esc(" ".join(new[c:d]))
        parts += (
            [added]
            if operation == "equal"
            else [f"<del>{gone}</del>"] * bool(gone) + [f"<ins>{added}</ins>"] * bool(added)
        )
    return " ".join(parts)


def all_levels(rewritings: Sequence[Rewriting]) -> str:
    cards = (
        card(f"Level {one.level}", f'<p class="lines">{esc(one.text)}</p>', aside=f"grade {one.grade:.1f}" * one.done)
        for one in rewritings
    )
    return f'<div class="levels">{"".join(cards)}</div>'
