"""What decoding records for each token, and PPLM's settings. Plain data, importable without torch."""

from dataclasses import dataclass

Candidates = tuple[tuple[str, float], ...]


@dataclass(frozen=True, kw_only=True)
class PPLMSettings:
    step: float = 0.03
    iterations: int = 3
    gamma: float = 1.5
    gm_scale: float = 0.95
    kl_scale: float = 0.01
    window: int = 5  # how many of the newest cached positions are perturbed
    layers: int = 0  # how many top layers are perturbed; 0 is all
    every_token: bool = True  # otherwise only where the attribute says that steering can change the choice


PAPER = PPLMSettings()


@dataclass(frozen=True)
class Step:
    token: str
    before: Candidates = ()  # the likeliest tokens without PPLM; empty for a token that was given, not chosen
    after: Candidates = ()  # and with it; empty, like all below, if this step was not perturbed
    kl: float = 0.0  # of the fused distribution from the clean one, in nats
    attribute: tuple[float, ...] = ()  # its probability before the first iteration and after each
    layers: tuple[float, ...] = ()  # the norm of the offset in each layer, bottom first
