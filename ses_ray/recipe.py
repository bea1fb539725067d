"""The settings of `--method ses`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SesRecipe:
    """Each field is the option `--ses-FIELD`. docs/ses.md explains them."""

    # As in section 3 of the SES paper.
    layers: int = 2
    copies: int = 2
    points: int = 256
    fit_epochs: int = 50_000
    prune_epochs: int = 200_000
    tune_epochs: int = 20_000
    prune_share: float = 0.25
    min_weights: int = 5
    decimals: int = 5
    auxiliary_range: float = 2.0

    # Left open by the paper.
    learning_rate: float = 0.03
    tune_rate: float = 0.0001
    l1: float = 0.003
    prune_period: int = 10_000
    weights_per_condition: int = 4
    boundary_points: int = 64
    init_scale: float = 0.2
    clip: float = 100.0
    precision: int = 32
