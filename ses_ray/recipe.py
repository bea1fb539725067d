"""The settings of `--method ses`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SesRecipe:
    """The defaults are those of section 3 of the SES paper. Each field is the option `--ses-FIELD`."""

    layers: int = 2
    copies: int = 2
    points: int = 256
    fit_epochs: int = 50_000
    prune_epochs: int = 200_000
    tune_epochs: int = 20_000
    prune_share: float = 0.25
    min_weights: int = 5
    decimals: int = 5
