"""Small, usual and ten-times-usual requests for each feature. Nothing was tuned on these texts."""

import random
from typing import Any

from generators.text import sentences

ARTICLE = """A regional railway that closed in 1987 will reopen next autumn, the transport ministry confirmed on \
Friday. The line runs for 46 miles between Alderton and the coast, and will serve nine stations along the valley. \
Officials expect about 2 million journeys in the first year. Campaigners have demanded its return for three decades, \
arguing that villages without a station have steadily lost their shops and their younger residents. Engineers must \
first replace 14 bridges and drain a tunnel that has been flooded since the closure. The project will cost $310 \
million, which is considerably more than the original estimate. Auditors blamed the increase on the price of steel \
and on a shortage of skilled workers. The government will provide most of the money, and local councils will borrow \
the remainder. Economists believe that the investment could create 1,800 jobs and raise house prices near the \
stations. Some tenants are concerned that rising rents will force them to leave. The trains will be powered by \
batteries, which are recharged at each end of the line. The manufacturer says they produce no fumes and are much \
quieter than diesel engines. Environmental groups welcomed the technology, although they criticised the decision to \
fell an ancient wood near Brackley Bridge. A colony of rare bats that lives in the tunnel will be moved to an \
artificial cave. Teachers at the valley's only college said the service would allow more teenagers to continue their \
education. At present, many students spend two hours a day on buses that are frequently cancelled in winter. The \
hospital in Alderton also anticipates that fewer patients will miss their appointments. Not everyone is persuaded. \
The owner of the bus company warned that he may have to abandon his rural routes if passengers desert them. Farmers \
have complained that the track divides their fields and that the compensation on offer is inadequate. Minister \
Helena Voss said she understood their frustration and promised further negotiations. She added that tickets would be \
free for the first month. Opposition politicians dismissed the offer as an attempt to win votes before the election \
in May. Volunteers have already begun to restore the old station at Fenwick, where they intend to open a museum and \
a cafe. Their chairman, a retired driver who took the last train down the valley, has been invited to travel on the \
first one."""
FACTS = {
    "nationality": "Chilean", "occupation": "architect, teacher", "gender": "male", "birth date": "3 June 1948",
    "birth place": "Valdivia, Chile", "alma mater": "University of Concepción", "known for": "timber schools",
    "awards": "Southern Design Prize", "spouse": "Inés Valcárcel", "children": "3", "residence": "Puerto Varas",
}  # fmt: skip
UNITS = [
    ["ferry", "cancelled"],
    ["wind", "too strong"],
    ["tourists", "stayed", "island"],
    ["hotels", "full"],
    ["storm", "passed"],
    ["crew", "checked", "engines"],
    ["boat", "left", "harbour"],
    ["sea", "rough"],
]
RELATIONS = ["cause", "result", "concession", "sequence", "list", "result", "concession"]


def _prose(count: int) -> str:
    """The article, and after it as many reshuffled copies as `count` sentences need."""
    own, rng = sentences(ARTICLE), random.Random(0)
    return " ".join((own + [one for _ in range(count // len(own)) for one in rng.sample(own, len(own))])[:count])


def _table(cells: int) -> dict[str, Any]:
    extra = [(f"project {number} site", f"Plot {7 * number}") for number in range(cells)]
    return {
        "table": "\n".join(
            f"{key}: {value}" for key, value in [("name", "Hernán Ibáñez"), *FACTS.items(), *extra][:cells]
        )
    }


def _sheet(people: int) -> dict[str, Any]:
    rows = [["name", *FACTS], *([f"Hernán Ibáñez {number}", *FACTS.values()] for number in range(people))]
    return {"table": "\n".join("\t".join(row) for row in rows)}


SIZES = ("small", "usual", "large")
# Each feature's task, and its requests by size.
FEATURES: dict[str, tuple[str, list[dict[str, Any]]]] = {
    "biography": ("biography", [_table(cells) for cells in (4, 12, 120)]),
    "sheet": ("biography", [_sheet(people) for people in (3, 20, 200)]),
    "summarize": (
        "summarize",
        [
            {"article": _prose(count), "words": ["cost", "money", "jobs", "price", "investment"]}
            for count in (10, 40, 400)
        ],
    ),
    "write": ("write", [{"keyphrases": UNITS[:count], "relations": RELATIONS[: count - 1]} for count in (2, 3, 8)]),
    "rewrite": ("rewrite", [{"text": _prose(count)} for count in (1, 8, 80)]),
}
