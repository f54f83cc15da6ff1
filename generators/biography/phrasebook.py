"""The kinds of fact and the phrases that say each, from `assets/phrasebook.txt`; and a kind for any other key."""

import re
from dataclasses import dataclass, field
from functools import cache

from generators.biography.keys import key_words, tight
from generators.storage import asset
from generators.text import zipf

_DEMONYM = (
    r"(?!(Bangladesh|Japan|Iran|Sudan|Jordan|Oman|Taiwan|Bhutan|Azerbaijan|\w+stan|Mali|Haiti|Fiji|Malawi|Brunei|Burundi|Djibouti)\b)"
    r"(?i:((south|north|east|west|sri|costa|puerto|saudi|sierra) )?\w+(an|sh|ese|i|ch|ic|iss|ek|ino|yz|kh|ot|men|"
    r"sy|que))\b"
    r"(?! (Republic|Empire|Union|Federation|Samoa|Kingdom))"
)
DEGREE = (
    r"(?:(?:[BM]\.?(?:A|S|Sc|Eng|FA|BA|Ed|Phil|D)|Ph\.? ?D|D\.?Phil|LL\.?[BM]|J\.?D)\b\.?|(?i:bachelor|master|"
    r"doctor of|doctorate|diploma|degree))"
)
SCHOOL = (
    r"(?i:univers|college|colegio|school|schule|institu|academ|conservato|[eé]cole|lyc[eé]e|polytech|seminary|"
    r"gymnasium)"
)
_DEED = (
    r"(?i)(\w+ly )?(co-)?(founded|created|invented|discovered|developed|helped|provided|led|won|wrote|built|"
    r"became|stole|sold|fell|drowned|died|committed|worked|served|spied|designed|established|introduced|proved|"
    r"pioneered|gave|made|smuggled|infiltrated) "
)
_PATTERNS = {"DEMONYM": _DEMONYM, "DEGREE": DEGREE, "SCHOOL": f"(?s)(?![a-z]).*{SCHOOL}", "DEED": _DEED}
_PARTICIPLE = r"(\w{2,}[^e]ed|born|known|chosen|made|built|taught|sworn|given|held)"
_PREPOSITION = r"(by|in|at|on|to|for|from|with|as|of|since|under)"


@dataclass(frozen=True)
class Kind:
    name: str  # the key that the model reads
    theme: str
    rank: float  # its place in a biography
    type: str  # how its value is worded; see `values.py`
    phrases: tuple[str, ...]  # the first is the usual one
    tails: dict[str, str] = field(default_factory=dict, compare=False)  # by the kind that it can go straight on from
    pattern: str = ""


@cache
def _book() -> tuple[dict[str, Kind], dict[str, list[Kind]]]:
    kinds: dict[str, Kind] = {}
    by_key: dict[str, list[Kind]] = {}
    theme = ""
    for line in asset("phrasebook.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("=="):
            theme = line.strip("= ")
        elif line and not line.startswith("#"):
            name, type_, keys, ways, pattern = [*line.split(" | ", 4), ""][:5]
            parts = [way.rpartition(" > ") for way in ways.split("; ")]
            tails = {after: tail for afters, _, tail in parts if afters for after in afters.split(", ")}
            phrases = tuple(phrase for afters, _, phrase in parts if not afters)
            kinds[name] = Kind(name, theme, len(kinds), type_, phrases, tails, _PATTERNS.get(pattern, pattern))
            for key in keys.split(", "):
                by_key.setdefault(tight(key), []).append(kinds[name])
    return kinds, by_key


def kinds() -> dict[str, Kind]:
    return _book()[0]


def known_kinds(key: str) -> list[Kind]:
    """The kinds that a key can mean. A plural or a trailing number makes no difference."""
    stem = tight(key).rstrip("0123456789")
    forms = (stem, stem.removesuffix("s"), stem + "s") if stem not in ("language", "team") else ()
    return next((_book()[1][form] for form in forms if form in _book()[1]), [])


def kind_of(key: str, value: str) -> Kind:
    return next((kind for kind in known_kinds(key) if re.match(kind.pattern, value)), None) or plain_kind(key, value)


def plain_kind(key: str, value: str) -> Kind:
    """Says a key in its own words, by its grammatical shape."""
    acronyms = {word.lower(): word for word in re.findall(r"\b[A-Z]{2,5}\b", key) if len(key) <= 5 or not key.isupper()}
    name = " ".join(acronyms.get(word) or _unjoined(word) for word in key_words(key).split()) or "entry"
    type_, phrase = "text", f"@ {name} IS {{}}"
    if re.fullmatch(r"(?i)yes|no|true|false|y|n", value):
        name, phrase = f"{name}?", f"@ entry for {name} IS {{}}"
    elif re.fullmatch(r"(about|bio|biography|summary|profile|notes?|description|comments?|remarks|quote|motto)", name):
        type_, phrase = (
            "work",
            f"@ {'profile' if name == 'about' else name} [reads/read] {{}}".replace("s [reads", "s [read"),
        )
    elif re.fullmatch(rf"(\w+ly |first |last )?{_PARTICIPLE} {_PREPOSITION}", name):
        phrase = f"was {name} {{}}"
    elif re.fullmatch(_PARTICIPLE, name) and re.match(r"(\d+ )?(\w+ )?(\d+, )?\d{4}\b", value):
        type_, phrase = "date", f"was {name} {{}}"
    elif re.fullmatch(rf"\w+ing( \w+)? {_PREPOSITION}", name):
        phrase = f"IS {name} {{}}"
    elif re.fullmatch(rf"(\w+ )?\w+(er|or|ist|ent|ow|on|ee) {_PREPOSITION}", name):
        phrase = f"IS a {name} {{}}"
    elif re.fullmatch(rf".* {_PREPOSITION}|{_PARTICIPLE}", name):
        name, phrase = f"{name}?", f"@ entry for {name} IS {{}}"
    elif re.search(r"[^sui]s$", name.split(" of ")[0]) or re.fullmatch(rf"\w+[^sui]s {_PARTICIPLE}", name):
        if re.fullmatch(r"[\d,.]+( (thousand|[mb]illion))?", value):
            name, phrase = f"number of {name}", f"@ number of {name} IS {{}}"
        else:
            type_, phrase = "names", f"@ {name} [include/included] {{}}"
    return Kind(name, "work", kinds()["charges"].rank - 0.5, type_, (phrase,))


def _unjoined(word: str) -> str:
    """Infobox keys run words together: "voicetype" is "voice type"."""
    if len(word) < 8 or not word.isascii() or zipf(word) > 1.5:
        return word
    ease, cut = max((min(zipf(word[:cut]), zipf(word[cut:])), cut) for cut in range(4, len(word) - 3))
    return f"{word[:cut]} {word[cut:]}" if ease > 3.8 else word
