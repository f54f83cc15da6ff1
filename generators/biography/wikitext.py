"""Infobox wikitext as rows of a key and the value that a reader of the page would see."""

import re
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from generators.biography.values import MONTHS, spelled_date
from generators.errors import InputError, check_limit

DEEPEST = 20
LONGEST, MOST_TAGS = 50_000, 500  # the parser takes quadratic time over tags that are never closed
_LISTS = re.compile(
    r"hlist|flat ?list|plain ?list|ubli?(st)?|unbulleted list|bulleted list|collapsible list|cslist|ordered list"
)
_UNSEEN = re.compile(
    r"cit(e|ation).*|harv.*|sfn.*|efn.*|refn?|r|rp|cn|fact|flagicon.*|flagdeco|coord|collapsed .*|.* needed|when|"
    r"ipa.*|audio|.*icon|age.*"
)
_SIGNS = {"ndash": "–", "snd": " – ", "spaced ndash": " – ", "mdash": "—", "nbsp": " ", "·": "\n", "dot": "\n",
    "•": "\n", "br": "\n",
          "break": "\n", "!": "|", "'": "'", "'s": "'s", "kia": "(killed in action)"}  # fmt: skip


def is_wikitext(text: str) -> bool:
    return bool(re.search(r"(?i)\{\{\s*infobox", text)) or len(re.findall(r"(?m)^[ \t]*+\|[^|=\n]+=", text)) >= 2


def rows(text: str) -> list[list[str]]:
    check_limit("characters of wikitext (paste only the infobox)", len(text), LONGEST)
    check_limit("HTML tags in the wikitext", text.count("<"), MOST_TAGS)
    if not re.search(r"(?i)\{\{\s*infobox", text):
        text = "{{Infobox\n" + text + "\n}}"
    depth = 0
    for mark in re.findall(r"\{\{|\}\}|\[\[|\]\]", text):
        depth += 1 if mark[0] in "{[" else -1
        check_limit("levels of nesting in the wikitext", depth, DEEPEST)
    boxes = [node for node in mwparserfromhell.parse(text).filter_templates(recursive=False) if _is_infobox(node)]
    if not boxes:
        raise InputError("The infobox is not closed: a }} is missing.")
    return _parameters(boxes[0])


def _is_infobox(template: Any) -> bool:
    return _name(template).startswith("infobox")


def _name(template: Any) -> str:
    return str(template.name.strip_code()).strip().lower().replace("_", " ")


def _parameters(box: Any) -> list[list[str]]:
    found = []
    for parameter in box.params:
        inner = [node for node in parameter.value.filter_templates(recursive=False) if _is_infobox(node)]
        if inner:
            found += [row for embedded in inner for row in _parameters(embedded)]
        elif parameter.showkey and (value := _lines(parameter.value)):
            found.append([parameter.name.strip_code().strip(), value])
    return found


def _lines(code: Any) -> str:
    text = re.sub(r"\s*\n\s*(?=\()", " ", _text(code))
    return "\n".join(line for raw in text.splitlines() if (line := " ".join(raw.split()).strip("*,; ")))


def _text(code: Any) -> str:
    return "".join(map(_node_text, code.nodes)) if code else ""


def _node_text(node: Any) -> str:
    match node:
        case nodes.Template():
            return _template_text(node)
        case nodes.Wikilink():
            return "" if re.match(r"(?i)(file|image|category):", str(node.title)) else _text(node.text or node.title)
        case nodes.ExternalLink():
            return _text(node.title or node.url)
        case nodes.Tag():
            tag = str(node.tag).lower()
            return "" if tag == "ref" else "\n" * (tag in ("br", "li", "hr")) + _text(node.contents)
        case nodes.HTMLEntity():
            return str(node.normalize())
    return str(node) if isinstance(node, nodes.Text) else ""


def _template_text(template: Any) -> str:
    name = _name(template)
    given = [_text(parameter.value).strip() for parameter in template.params if str(parameter.name).strip().isdigit()]
    named = {
        str(parameter.name).strip(): _text(parameter.value).strip()
        for parameter in template.params
        if parameter.showkey
    }
    if name in _SIGNS or _UNSEEN.fullmatch(name):
        return _SIGNS.get(name, "")
    if _LISTS.fullmatch(name):
        return "\n".join(["", *given, ""])
    if re.match(r"(birth|death|start|end)[ -](date|year)|bda|dda|dob", name):
        return _date(given[:1] if "year" in name else given[:3])
    if name in ("marriage", "married") and given:
        person, start, end = [*given, "", ""][:3]
        reason = named.get("end", named.get("reason", "")).rstrip(".")
        ended = {"div": "divorced", "d": "died", "w": "widowed", "": "until"}.get(reason, reason)
        notes = [f"m. {start}"] * bool(start) + [f"{ended} {end}"] * bool(end)
        return f"\n{person} ({'; '.join(notes)})\n" if notes else person
    if name in ("convert", "cvt"):
        return " ".join(given[:4] if given[2:3] and given[2].isdigit() and given[3:] else given[:2])
    if name == "height":
        return " ".join(f"{value} {unit}" for unit, value in named.items() if unit in ("m", "cm", "ft", "in"))
    if name in ("circa", "c."):
        return "c. " + "".join(given[:1])
    if name in ("army", "navy", "air force") and given:
        return f"{given[0]} {name.title()}"
    if name.startswith(("lang", "transl", "native name", "script")):
        return "".join(given[-1:])
    if re.fullmatch(r"[A-Z]{3}", str(template.name).strip()) and not given:
        return name.upper()  # a country's code
    if name in ("longitem", "resize", "color", "font color"):  # a style comes first
        return "".join(given[-1:])
    return " ".join(given if name.startswith("post") else given[:1]) or " "


def _date(parts: list[str]) -> str:
    numbers = [int(part) for part in parts if part.isdecimal()]
    if len(numbers) == 3 and (date := spelled_date(*numbers)):
        return date
    return (
        f"{MONTHS[numbers[1] - 1]} {numbers[0]}" if len(numbers) > 1 and 1 <= numbers[1] <= 12 else "".join(parts[:1])
    )
