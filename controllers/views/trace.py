"""The PPLM trace: tokens coloured by how hard they were pushed, a chart by step, and each step's details."""

import math
from collections.abc import Iterable, Sequence

from controllers.views.markup import card, esc
from generators.decoding.trace import Step

HINT = (
    "Each bar is one token, and its height is how far PPLM moved that token's distribution (KL, square-root scale). "
    "Perturbed tokens are underlined; click any token, or use the arrow keys, to see its step."
)


def trace(steps: Sequence[Step]) -> str:
    if not steps:
        return ""
    top = max(step.kl for step in steps)
    shares = [math.sqrt(step.kl / top) if top else 0.0 for step in steps]
    chosen = shares.index(max(shares))
    tokens = "".join(
        f'{" " * step.token.startswith(" ")}<span role="button" tabindex="{0 if i == chosen else -1}" '
        f'data-step="{i}" aria-pressed="{str(i == chosen).lower()}" '
        f'class="token{" pushed" * bool(step.after)}" style="--push:{share:.2f}">{esc(step.token.strip())}</span>'
        for i, (step, share) in enumerate(zip(steps, shares, strict=True))
    )
    bars = "".join(
        f'<rect data-step="{i}" x="{i + 0.1}" width="0.8" y="{38 - 36 * share:.1f}" height="{2 + 36 * share:.1f}" '
        f'class="{"pushed" if step.after else "still"}"/>'
        for i, (step, share) in enumerate(zip(steps, shares, strict=True))
    )
    chart = (
        f'<svg class="steps" viewBox="0 0 {len(steps)} 40" preserveAspectRatio="none" role="img" '
        f'aria-label="Perturbation by step">{bars}</svg>'
    )
    details = "".join(
        f'<div class="step" data-detail="{i}"{" hidden" * (i != chosen)}>{_details(i, step)}</div>'
        for i, step in enumerate(steps)
    )
    aside = f"{sum(bool(step.after) for step in steps)} of {len(steps)} steps perturbed · largest KL {top:.3f}"
    body = f'<div class="trace"><p class="tokens">{tokens}</p>{chart}<p class="hint">{HINT}</p>{details}</div>'
    return card("PPLM trace", body, aside=aside)


def _details(index: int, step: Step) -> str:
    title = f"<h4>Step {index + 1}: “{esc(step.token.strip())}”"
    if not step.before:
        return f"{title} was given or kept, not chosen by the model.</h4>"
    if not step.after:
        return f'{title} was not perturbed.</h4><div class="panels">{_bars("Candidates", step.before)}</div>'
    iterations = [("before" if not i else f"step {i}", value) for i, value in enumerate(step.attribute)]
    layers = [(f"layer {i}", size) for i, size in enumerate(step.layers, 1) if size]
    panels = (
        _bars("Candidates before", step.before),
        _bars("Candidates after", step.after),
        _bars("Attribute's probability", iterations),
        _bars(f"Offset size ({len(layers)} of {len(step.layers)} layers)", layers, top=max(step.layers)),
    )
    return f'{title}, KL {step.kl:.3f}</h4><div class="panels">{"".join(panels)}</div>'


def _bars(title: str, values: Iterable[tuple[str, float]], *, top: float = 1.0) -> str:
    rows = "".join(
        f'<li style="--share:{value / top:.2f}"><span>{esc(name)}</span><b>{value:.3f}</b></li>'
        for name, value in values
    )
    return f'<div><h5>{title}</h5><ul class="bars">{rows}</ul></div>'
