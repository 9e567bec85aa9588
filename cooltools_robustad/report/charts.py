"""The fixed charts, as plotly.js figures. assets/page.js gives them their common style."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..plots.style import CHANGE_COLOURS as FIGURE_COLOURS
from ..plots.style import LEVEL_COLOURS, SIDE_COLOURS
from .depth import SHARES, DepthTrial
from .survey import BOUNDARY_FLANK, DOMAIN_FLANK

Chart = dict[str, Any]
BLUE = SIDE_COLOURS["left"]
ORANGE = SIDE_COLOURS["right"]
GREY = "#9aa3ad"
CHANGE_COLOURS = {"unchanged": GREY, "stronger": ORANGE, "weaker": BLUE, "untested": "#6b4c9a"}
TREND_COLOURS = {"rising": ORANGE, "falling": BLUE, "transient": FIGURE_COLOURS["transient"]}
DIVERGING = [[0, "#2166ac"], [0.25, "#92c5de"], [0.5, "#f7f7f7"], [0.75, "#f4a582"], [1, "#b2182b"]]
_BARS = 40
_MOST_UNCHANGED = 3000
_LONGEST_LABEL = 24
_MOST_LABELS = 30  # on an axis of the samples
_LOWEST_SHOWN = 0.9  # the scale reaches this correlation, so that slight differences look slight
_LABEL_PIXELS = 16
_HEATMAP_PIXELS = 340, 620  # the least and the most height
_MARGIN_PIXELS = 200


def _chart(data: list[dict[str, Any]], x: str, y: str, **layout: Any) -> Chart:
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": title}, "automargin": True, **layout.get(axis, {})}
    return {"data": data, "layout": layout}


def _bars(name: str, colour: str, values: Any, edges: np.ndarray) -> dict[str, Any]:
    return {
        "type": "bar",
        "name": name,
        "x": (edges[:-1] + edges[1:]) / 2,
        "y": np.histogram(values, edges)[0],
        "marker": {"color": colour},
        "hoverinfo": "y+name",
    }


def decoys(trials: Sequence[DepthTrial]) -> Chart:
    """The scores of the map's peaks, and of a shuffled map's."""
    peaks = np.concatenate([trial.peaks for trial in trials])
    is_called = np.concatenate([trial.is_called for trial in trials])
    shuffled = np.concatenate([trial.decoy_peaks for trial in trials])
    edges = np.histogram_bin_edges(np.r_[peaks, shuffled], _BARS)
    data = [
        _bars("Not called", GREY, peaks[~is_called], edges),
        _bars("Called", BLUE, peaks[is_called], edges),
    ]
    per_map = sum(np.histogram(own.decoy_peaks, edges)[0] / own.decoy_maps for own in trials)
    line = {"name": "Shuffled map", "mode": "lines", "line": {"color": ORANGE}}
    data.append(line | {"x": data[0]["x"], "y": np.round(per_map, 1), "hoverinfo": "y+name"})
    # A logarithmic axis cannot stack bars, and the calls are few beside the other peaks.
    top = 1.05 * max(4 * data[1]["y"].max(), 1)
    yaxis = {"range": [0, top]} if is_called.any() and top < data[0]["y"].max() else {}
    return _chart(data, "Boundary score", "Peaks", barmode="stack", yaxis=yaxis)


def recovery(recovered: np.ndarray) -> Chart:
    """The share of the calls that thinner maps give."""
    labels = ["All", *(f"1/{1 / share:.0f}" for share in SHARES[1:])]
    data = []
    for name, colour, counts in zip(("Boundaries", "Domains"), (BLUE, ORANGE), recovered.T):
        if counts[0]:
            shares = (counts / counts[0])[::-1].round(3)
            data.append({"name": name, "x": labels[::-1], "y": shares, "line": {"color": colour}})
    return _chart(
        data,
        "Share of the reads",
        "Calls recovered",
        xaxis={"type": "category"},
        yaxis={"range": [0, 1.05], "tickformat": ".0%"},
        showlegend=True,
    )


def sizes(domains: pd.DataFrame) -> Chart:
    """The domains' lengths, by level."""
    log_lengths = np.log10((domains["end"] - domains["start"]).to_numpy() / 1000)
    edges = np.histogram_bin_edges(log_lengths, _BARS // 2)
    top = len(LEVEL_COLOURS) - 1
    levels = domains.get("level", pd.Series(0, domains.index)).clip(upper=top).to_numpy(int)
    data = []
    for level in np.unique(levels):
        name = f"Level {level}" + ("+" if level == top else "")
        data.append(_bars(name, LEVEL_COLOURS[level], log_lengths[levels == level], edges))
    ticks = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]
    xaxis = {"tickvals": np.log10(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}
    return _chart(data, "Length (kb)", "Domains", barmode="stack", xaxis=xaxis, showlegend=True)


def stability(domains: pd.DataFrame) -> Chart:
    """How often the domains recur in resampled maps."""
    bars = _bars("Domains", BLUE, domains["stability"], np.linspace(-0.05, 1.05, 12))
    return _chart([bars], "Resampled maps with the domain", "Domains", xaxis={"tickformat": ".0%"})


def mean_domain(pile: np.ndarray) -> Chart:
    """The mean of the rescaled domains."""
    edges = np.linspace(-DOMAIN_FLANK, 1 + DOMAIN_FLANK, pile.shape[1] + 1)
    return _mean_map(pile, edges, "", {"tickvals": [0, 1], "ticktext": ["start", "end"]})


def mean_boundary(pile: np.ndarray, binsize: int) -> Chart:
    """The mean map around the boundaries."""
    edges = np.arange(-BOUNDARY_FLANK, BOUNDARY_FLANK + 1) * binsize / 1000
    return _mean_map(pile, edges, "kb from the boundary", {})


def _mean_map(pile: np.ndarray, edges: np.ndarray, title: str, ticks: dict[str, Any]) -> Chart:
    total, count = pile
    log_ratio = np.log2(np.where(total > 0, total, np.nan) / np.maximum(count, 1)).round(2)
    heatmap = {
        "type": "heatmap",
        "x": edges,
        "y": edges,
        "z": log_ratio,
        "zmin": -1,
        "zmax": 1,
        "colorscale": DIVERGING,
        "hoverinfo": "z",
        "colorbar": {"title": {"text": "log2 observed / expected", "side": "right"}},
    }
    return _square(heatmap, title, ticks)


def _square(heatmap: dict[str, Any], title: str, ticks: dict[str, Any]) -> Chart:
    heatmap["colorbar"] |= {"thickness": 10, "outlinewidth": 0}
    axis = ticks | {"constrain": "domain", "showgrid": False, "zeroline": False}
    yaxis = axis | {"autorange": "reversed", "scaleanchor": "x"}
    return _chart([heatmap], title, "", xaxis=axis, yaxis=yaxis)


def similarity(correlations: pd.DataFrame, groups: Sequence[str]) -> Chart:
    """The samples' correlations, with lines between their `groups`, which are in runs.

    Where the samples are too many to name, the groups are named, or else every few samples.
    """
    names = list(correlations)
    starts = [i for i, group in enumerate(groups) if i == 0 or group != groups[i - 1]]
    places = list(range(len(names)))
    labels = names
    if len(names) > _MOST_LABELS and len(starts) > 1:
        places = [(start + end - 1) // 2 for start, end in zip(starts, [*starts[1:], len(names)])]
        labels = [groups[start] for start in starts]
    step = -(-len(places) // _MOST_LABELS)
    escaped = [_plain(name) for name in names]
    values = correlations.round(2).to_numpy(copy=True)
    np.fill_diagonal(values, np.nan)
    heatmap = {
        "type": "heatmap",
        "x": escaped,
        "y": escaped,
        "z": values.tolist(),
        "hovertemplate": "%{x}<br>%{y}<br>%{z}<extra></extra>",
        "hoverongaps": False,
        "zmin": min(float(correlations.min(axis=None)), _LOWEST_SHOWN),
        "zmax": 1,
        "colorscale": "Viridis",
        "colorbar": {"title": {"text": "Correlation", "side": "right"}},
    }
    ticks = {
        "type": "category",
        "tickvals": places[::step],
        "ticktext": [_plain(_shortened(label)) for label in labels[::step]],
        "tickfont": {"size": 10},
    }
    chart = _square(heatmap, "", ticks)
    layout = chart["layout"]
    layout["xaxis"]["tickangle"] = -90
    layout["height"] = int(np.clip(_MARGIN_PIXELS + _LABEL_PIXELS * len(names), *_HEATMAP_PIXELS))
    if len(starts) <= _MOST_LABELS:
        layout["shapes"] = [line for start in starts[1:] for line in _cross(start, len(names))]
    return chart


def _cross(start: int, size: int) -> list[dict[str, Any]]:
    """The two lines before row and column `start`."""
    line = {"type": "line", "line": {"color": "white", "width": 1}}
    edge = start - 0.5
    return [
        line | {"x0": edge, "x1": edge, "y0": -0.5, "y1": size - 0.5},
        line | {"y0": edge, "y1": edge, "x0": -0.5, "x1": size - 0.5},
    ]


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else "…" + name[-_LONGEST_LABEL:]


def _plain(text: str) -> str:
    """Plotly reads labels as HTML."""
    return html.escape(text, quote=False)


def effects(sites: pd.DataFrame, kind: str, where: str, against: str) -> Chart:
    """Each site's change in `where` against its mean strength. The unchanged ones are thinned.

    An untested site has no change, and is a cross at zero. A point's ``customdata`` is its row in
    the table `kind`.
    """
    sites = sites.reset_index(drop=True)
    strength = sites.filter(regex="^mean_").mean(axis=1)
    data = []
    for change, colour in CHANGE_COLOURS.items():
        rows = sites.index[(sites["change"] == change) & strength.notna()]
        name = change.capitalize()
        if change in ("unchanged", "untested"):
            rows = rows[:: len(rows) // _MOST_UNCHANGED + 1]
        else:
            name += _plain(f" in {where} than in {against}")
        symbol = "x" if change == "untested" else "circle"
        data.append(
            {
                "name": name,
                "mode": "markers",
                "x": strength[rows].round(2).tolist(),
                "y": sites.loc[rows, "effect"].fillna(0).round(2).tolist(),
                "customdata": rows.tolist(),
                "meta": kind,
                "marker": {"color": colour, "size": 5, "opacity": 0.7, "symbol": symbol},
            }
        )
    return _chart(data, "Mean strength (log2)", "Change of strength (log2)")
