"""The table beside its text, the head's heat map, the comparison with the baselines, and a sheet's biographies."""

from collections.abc import Sequence

from controllers.views.markup import actions, as_csv, card, download, esc, folded
from generators.biography.records import METHODS, Biography, Sentence


def shrinking(biography: Biography, *, run: str, offer: bool = True) -> str:
    """`assets/page.js` plays the sentences in turn, and starts again when `run` changes."""
    rows = []
    for index, cell in enumerate(biography.cells):
        numbers = [number for number, sentence in enumerate(biography.sentences, 1) if index in sentence.cells]
        state = cell.state if biography.done or cell.state != "unstated" else "waiting"
        label = {"stated": ", ".join(map(str, numbers)), "ignored": cell.reason, "unstated": "not stated"}.get(
            state, ""
        )
        rows.append(
            f'<tr class="cell {state}" tabindex="0" data-sentences="{" ".join(map(str, numbers))}"><th '
            f'scope="row">{esc(cell.key)}</th>'
            f'<td>{esc(cell.value)}</td><td class="badge"><span>{label}</span></td></tr>'
        )
    paragraphs: dict[int, str] = {}
    for number, sentence in enumerate(biography.sentences, 1):
        mark = "†" * sentence.from_phrasebook
        span = (
            f'<span class="sentence" tabindex="0" data-sentences="{number}"><sup>{number}{mark}</sup>'
            f"{esc(sentence.text)}</span> "
        )
        paragraphs[sentence.paragraph] = paragraphs.get(sentence.paragraph, "") + span
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs.values())
    total = len(biography.sentences)
    player = (
        f'<div class="player"><button class="action" data-replay>↻ Replay</button>'
        f'<input type="range" min="0" max="{total}" aria-label="Sentences written"></div>'
    )
    hint = "Point at a sentence or a cell, or tab to it, to see its partners."
    if any(sentence.from_phrasebook for sentence in biography.sentences):
        hint += " † The model's attempts failed the check, so this sentence is the phrasebook's."
    stated, wanted = (
        sum(cell.state in states for cell in biography.cells) for states in (("stated",), ("stated", "unstated"))
    )
    table = card(
        "Table", f'<div class="scroll"><table>{"".join(rows)}</table></div>', aside=f"{stated} of {wanted} cells stated"
    )
    aside = actions("biography", [biography]) if biography.done and offer else ""
    prose = card("Biography", f'<div class="text scroll">{text}</div>{player}', hint=hint, aside=aside)
    maps = (
        "".join(_heat_map(biography, number, sentence) for number, sentence in enumerate(biography.sentences, 1))
        if biography.done
        else ""
    )
    heat = folded(
        "What the head saw",
        maps,
        hint=(
            "Each column is a token and each row a cell. The stronger the colour, the surer the head is that the "
            "token describes the cell; a dot marks a score over 0.5."
        ),
    )
    return (
        f'<div class="bio pair" data-run="{run}" data-total="{total}" data-done="{str(biography.done).lower()}">'
        f"{table}{prose}</div>{heat if maps else ''}"
    )


def _heat_map(biography: Biography, number: int, sentence: Sentence) -> str:
    head = "".join(f"<th><span>{esc(token.strip())}</span></th>" for token in sentence.tokens)
    rows = "".join(
        f'<tr><th scope="row">{esc(biography.cells[cell].key)}</th>'
        + "".join(
            f'<td style="--push:{row[column]:.2f}" title="{row[column]:.2f}">{"•" * (row[column] > 0.5)}</td>'
            for row in sentence.scores
        )
        + "</tr>"
        for column, cell in enumerate(sentence.columns)
    )
    return f'<div class="heat"><table><tr><th scope="row">Sentence {number}</th>{head}</tr>{rows}</table></div>'


def comparison(biographies: Sequence[Biography]) -> str:
    cards = []
    for biography in biographies:
        cells = [cell for cell in biography.cells if cell.state != "ignored"]
        repeated = [
            f'<span class="chip repeated">{esc(cell.key)} ×{cell.mentions}</span>'
            for cell in cells
            if cell.mentions > 1
        ]
        omitted = [
            f'<span class="chip omitted">{esc(cell.key)} missing</span>' for cell in cells if cell.state == "unstated"
        ]
        body = f'<p>{"".join(repeated + omitted)}</p><div class="text lines">{esc(biography.text)}</div>'
        cards.append(card(METHODS[biography.method], body, aside=f"{len(repeated)} repeated · {len(omitted)} omitted"))
    return f'<div class="pair">{"".join(cards)}</div>'


def sheet(biographies: Sequence[Biography], *, done: bool) -> str:
    people = "".join(f'<p class="lines">{esc(one.text or f"{one.name}: {one.notice}")}</p>' for one in biographies)
    rows = [
        (one.name, one.text, ", ".join(cell.key for cell in one.cells if cell.state == "unstated"), one.notice)
        for one in biographies
    ]
    table = (
        download("CSV", "biographies.csv", as_csv([("name", "biography", "not stated", "notice"), *rows]))
        if done
        else ""
    )
    aside = actions("biographies", biographies, table) if done else ""
    return card(f"{len(biographies)} biographies", f'<div class="text people scroll">{people}</div>', aside=aside)
