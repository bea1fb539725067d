"""The views of a solution, drawn by Matplotlib."""

from __future__ import annotations

import math

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ses_ray.results.views import View


def figure(views: list[View]) -> Figure:
    columns = min(len(views), 3)
    rows = math.ceil(len(views) / columns)
    page = plt.figure(figsize=(4.5 * columns, 3.4 * rows), layout="constrained")
    for place, view in enumerate(views, 1):
        _draw(view, page.add_subplot(rows, columns, place), page)
    return page


def _draw(view: View, axes: Axes, page: Figure) -> None:
    axes.set_title(view.title, fontsize="medium", parse_math=False)
    axes.set_xlabel(view.labels[0], parse_math=False)
    if view.dots is not None:
        axes.plot(*view.dots, ".", color="grey", markersize=3)
    if view.values is None or view.ranges is None:
        return
    if view.values.ndim == 1:
        low, high = view.ranges[0]
        axes.plot(np.linspace(low, high, 2 * len(view.values) + 1)[1::2], view.values)
    else:
        axes.set_ylabel(view.labels[1], parse_math=False)
        page.colorbar(axes.imshow(view.values, origin="lower", extent=tuple(view.ranges.ravel()), aspect="auto"))
