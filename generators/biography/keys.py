"""What a table's key is, however it is spelled: a name, a gender, no fact at all, or private."""

import re
import unicodedata

OWN_NAME_KEYS = ("name", "name id", "person", "employee", "employee name", "staff name", "student name", "full name")
NAME_KEYS = (*OWN_NAME_KEYS, "display name", "stage name", "pen name", "real name", "birth name", "native name")
FIRST_NAME_KEYS = ("first name", "given name", "forename", "first")
LAST_NAME_KEYS = ("last name", "surname", "family name", "last")
GENDER_KEYS = ("pronoun", "preferred pronoun", "gender", "sex", "sex or gender", "gender identity")

_NO_FACT_KEY = re.compile(
    r"(.* )?(image|photo|picture|caption|signature|logo|portrait|avatar|footnote)s?( (size|upright|alt|caption|url))?"
    r"|imagesize|header|stats update|alt|embed|module|background|landscape|upright|native name lang|"
    r".* (coordinates|url)|see|see also"
)
_NO_VALUE = re.compile(
    r"(none|n/?a|nil|null|nan|unknown|not (yet|applicable|known)|tb[acd]|(full )?list|see .*|(film|disc|"
    r"bibli)ography|\W*)\.?",
    re.I,
)
_PRIVATE_KEY = re.compile(
    r"\b(e ?mail|phone|telephone|tel|mobile|cell|fax|ext|extension|address|street|zip|post ?code|postal|contact|"
    r"website|homepage|linkedin|twitter|github|id|ssn|social security|national insurance|passport|iban|account|"
    r"password|salary|pay|payroll|wages?|bonus|compensation|income|(hourly|day|daily) rate|"
    r"(employee|staff|student|badge|ni|tax) (no|number))\b|^no$"
)
_PRIVATE_VALUE = re.compile(r"[\w.+-]{1,64}@[\w-]+\.\w|^https?://\S+$|^\+\d[\d ()-]{8,}$")


def key_words(key: str) -> str:
    """A key as lower-case words: "birthDate", "Birth_date:" and "BIRTH DATE" give "birth date"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", key))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(s\)|['’.]", "", spaced.lower())))


def tight(key: str) -> str:
    """A key as it is looked up: spaces do not count."""
    return key_words(key).replace(" ", "")


def is_one_of(key: str, names: tuple[str, ...]) -> bool:
    return tight(key).removesuffix("s") in {name.replace(" ", "") for name in names}


def is_fact(key: str, value: str) -> bool:
    return not _NO_VALUE.fullmatch(value) and not _NO_FACT_KEY.fullmatch(key_words(key).rstrip("0123456789 "))


def is_private(key: str, value: str) -> bool:
    """Contact details, IDs and pay, which start out left out."""
    return not is_one_of(key, NAME_KEYS) and bool(_PRIVATE_KEY.search(key_words(key)) or _PRIVATE_VALUE.search(value))


def is_heading(text: str) -> bool:
    """Whether `text` is a key that we know, as opposed to a value."""
    from generators.biography.phrasebook import known_kinds

    if len(text) > 40 or ":" in text.rstrip(": "):
        return False
    ours = (*NAME_KEYS, *FIRST_NAME_KEYS, *LAST_NAME_KEYS, *GENDER_KEYS, "born", "died", "team", "language")
    return is_one_of(text, ours) or bool(
        known_kinds(text) or len(text.split()) < 3 and "@" not in text and _PRIVATE_KEY.match(key_words(text))
    )
