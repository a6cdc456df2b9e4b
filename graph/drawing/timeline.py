"""Size against release date, as an image."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from llmkg.schema.sizes import format_size

Model = dict[str, Any]

_OPENNESS = {True: ("open weights", "#2870C2"), False: ("closed", "#F36924"), None: ("openness unknown", "#8A909B")}
_MOST_LABELS = 40


def draw_timeline(models: Sequence[Model], title: str, file: Path) -> None:
    """`models` come oldest first. The file's suffix chooses the format."""
    figure = Figure(figsize=(13, 7.5), layout="constrained")
    axes = figure.subplots()
    for is_open, (label, colour) in _OPENNESS.items():
        for estimated in (False, True):
            if group := [m for m in models if m["open_source"] is is_open and bool(m["estimated"]) is estimated]:
                axes.scatter(
                    [model["released"] for model in group],
                    [model["params"] for model in group],
                    s=22,
                    alpha=0.65,
                    edgecolors=colour,
                    facecolors="none" if estimated else colour,
                    label=f"{label}{', size estimated' if estimated else ''} ({len(group)})",
                )
    axes.set(yscale="log", xlabel="Release date", ylabel="Parameters")
    axes.set_title(title, parse_math=False)
    axes.yaxis.set_major_formatter(lambda size, _: format_size(max(1, int(size))))
    axes.yaxis.set_minor_formatter("")
    axes.grid(alpha=0.25)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the bundled font has no Chinese
        figure.draw_without_rendering()
        _label(axes, models)
        figure.savefig(file, dpi=130)


def _label(axes: Axes, models: Sequence[Model]) -> None:
    """Name each model that was the largest so far, and in a small picture the others, where there is room."""
    records: list[Model] = []
    for model in models:
        if not records or model["params"] > records[-1]["params"]:
            records.append(model)
    others = [model for model in models if model not in records] if len(models) <= 4 * _MOST_LABELS else []
    taken: list[Bbox] = []
    for model in [*reversed(records), *sorted(others, key=lambda model: -model["params"])]:
        label = axes.annotate(
            model["name"][:40],
            (model["released"], model["params"]),
            xytext=(-4, 3),
            textcoords="offset points",
            ha="right",
            fontsize=8,
            parse_math=False,
            in_layout=False,
        )
        box = label.get_window_extent()
        if box.x0 < axes.bbox.x0:
            label.set(ha="left", position=(4, 3))
            box = label.get_window_extent()
        if len(taken) == _MOST_LABELS or box.count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)
