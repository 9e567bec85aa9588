"""Contact maps, turned by 45 degrees. x is the midpoint of two loci and y their distance, in bp."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Affine2D

from ..docstrings import shared_parameters
from ..errors import require
from ..genome import RegionLike
from ..io.maps.bridge import expected_curves
from ..io.maps.contact_map import ContactMap, MapLike, MapOptions, open_map
from ..io.maps.view import View
from ..io.tables.intervals import Table
from ..units import Length, format_length
from .window import IN_MB, Window

MOST_BINS = 4000
_MASKED = "0.85"
_RATIO_LIMIT = 2.0  # in log2 units
_NEAREST_DIAGONALS = 2  # reflect the protocol more than the depth
_ADDED_READS = 3  # to both sides of a ratio
_ONE_READ_PERCENTILE = 5  # of the pixels that have reads


@shared_parameters
def draw_map(
    clr: MapLike | ContactMap,
    region: RegionLike,
    *,
    ax: Axes | None = None,
    mirror: MapLike | ContactMap | None = None,
    max_distance: Length | None = None,
    observed_over_expected: bool = False,
    expected: Table | None = None,
    view_df: View | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    cmap: str | None = None,
    colorbar: bool = True,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
) -> AxesImage:
    """Draw a rotated map: x is the midpoint of two loci, and y is their distance, both in bp.

    Parameters
    ----------
    mirror : cooler.Cooler or path, optional
        A second map, drawn below the diagonal. It is scaled to the first one's total, so that
        one colour bar serves both.
    expected : DataFrame or path, optional
        From ``cooltools.expected_cis`` on `clr`. It implies `observed_over_expected`.
    view_df : DataFrame, path, str or list of str, optional
        The view of `expected`; by default, whole chromosomes.
    colorbar : bool
        Add a colour bar to the right of `ax`.
    {shared}

    Returns
    -------
    matplotlib.image.AxesImage
    """
    sources = [clr] if mirror is None else [clr, mirror]
    view = _View(
        sources,
        MapOptions(
            resolution=resolution,
            clr_weight_name=clr_weight_name,
            balance=balance,
            divisive_weights=divisive_weights,
        ),
        region,
        max_distance,
    )
    require(
        expected is None or mirror is None,
        "`expected` is of one map, so it cannot serve a `mirror`.",
    )
    observed_over_expected |= expected is not None
    given = None if expected is None else view.over_given(expected, view_df)
    values, norm, cmap, label = _one_scale(view, observed_over_expected, vmin, vmax, cmap, given)
    return view.show(ax, values, norm, cmap, label if colorbar else None)


def stacked_maps(
    maps: list[ContactMap],
    window: Window,
    reach: int,
    observed_over_expected: bool,
    vmin: float | None,
    vmax: float | None,
    cmap: str | None,
) -> list[Callable[[Axes], AxesImage]]:
    """For each map, a function that draws it. All have the first one's total and colour scale."""
    view = _View(list(maps), maps[0].options, window, reach)
    values, norm, cmap, label = _one_scale(view, observed_over_expected, vmin, vmax, cmap)
    return [partial(view.show, values=[own], norm=norm, cmap=cmap, bar=label) for own in values]


def _one_scale(
    view: "_View",
    observed_over_expected: bool,
    vmin: float | None,
    vmax: float | None,
    cmap: str | None,
    given_ratios: np.ndarray | None = None,
) -> tuple[list[np.ndarray], Normalize, str, str]:
    """The values of each map, and the norm, colour map and label that they share."""
    if observed_over_expected:
        norm = _ratio_norm(vmin, vmax)
        if given_ratios is None:
            ratios = [_observed_over_expected(square) for square in view.squares]
        else:
            ratios = [given_ratios]
        values = [_log2(own, norm) for own in ratios]
        label = "log2 obs / exp"
    else:
        norm = _contact_norm(view.squares[0], view.width, vmin, vmax)
        values = [np.maximum(square, np.float32(norm.vmin or 0)) for square in view.squares]
        label = "Contacts"
    cmap = cmap or ("RdBu_r" if observed_over_expected else "YlOrRd")
    return values, norm, cmap, label


@shared_parameters
def draw_log_ratio(
    a: MapLike | ContactMap,
    b: MapLike | ContactMap,
    region: RegionLike,
    *,
    ax: Axes | None = None,
    max_distance: Length | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    cmap: str | None = None,
    colorbar: bool = True,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
) -> AxesImage:
    """Draw log2(b / a) as a rotated map, in the coordinates of `draw_map`.

    The maps are scaled to one total. Three times the value of a faint pixel (the 5th percentile
    of those with reads) is added to both, so that nearly empty pixels do not look changed.

    Parameters
    ----------
    a, b : cooler.Cooler or path
        One map of each condition.
    colorbar : bool
        Add a colour bar to the right of `ax`.
    {shared}

    Returns
    -------
    matplotlib.image.AxesImage
    """
    view = _View(
        [a, b],
        MapOptions(
            resolution=resolution,
            clr_weight_name=clr_weight_name,
            balance=balance,
            divisive_weights=divisive_weights,
        ),
        region,
        max_distance,
    )
    first, second = view.squares
    added = _ADDED_READS * max(_one_read(first), _one_read(second))
    ratio = np.log2((second + added) / (first + added))
    label = "log2 ratio" if colorbar else None
    return view.show(ax, [ratio], _ratio_norm(vmin, vmax), cmap or "RdBu_r", label)


class _View:
    """The upper triangles of maps, over a window and as far around it as shows."""

    def __init__(
        self,
        sources: list[MapLike | ContactMap],
        options: MapOptions,
        region: RegionLike,
        max_distance: Length | None,
    ) -> None:
        maps = [own if isinstance(own, ContactMap) else open_map(own, options) for own in sources]
        genome = maps[0].genome
        maps[1:] = [own.spelled_as(genome, maps[0].uri) for own in maps[1:]]
        for contacts in maps:
            self.window = Window.parse(region, contacts.genome)
        require(
            self.window.span <= MOST_BINS * genome.binsize,
            f"A plot shows at most {MOST_BINS} bins ({format_length(MOST_BINS * genome.binsize)}). "
            "Pick a shorter region or a coarser resolution.",
        )
        self.reach = self.window.reach(None, max_distance)
        chrom, start, end = self.window
        start = max(start - self.reach // 2, 0)
        end = min(end + self.reach // 2, genome.chromsizes[chrom])
        bins = genome.region(chrom, start, end, chrom)
        self.first = genome.start_of(bins)
        self.last = self.first + bins.n_bins * genome.binsize
        self.width = min(self.reach // genome.binsize + 2, bins.n_bins)
        self._contacts = maps[0]
        read = [own.part(bins).band(self.width, 0) for own in maps]
        self._choice = read[0][1]
        bands = [band.dense(self.width) for band, _ in read]
        self.squares = [_square(band * _scale_to(bands[0], band)) for band in bands]

    def over_given(self, expected: Table, view: View | None) -> np.ndarray:
        """The first map over the user's expected, that of `view` at the window's middle."""
        contacts = self._contacts
        require(
            not self._choice.fault,
            f"`expected` is for the stored weights, but here they are {self._choice}. "
            "Name them with `clr_weight_name`, or leave it out.",
        )
        chrom, start, end = self.window
        middle = (start + end) // 2 // contacts.genome.binsize
        around = [
            r for r in contacts.regions(view) if r.chrom == chrom and r.low <= middle < r.high
        ]
        require(around, f"The view of `expected` has no region at {chrom}:{start}-{end}.")
        [curve] = expected_curves(expected, contacts, around[:1]).values()
        curve = np.append(np.where(curve > 0, curve, np.nan), np.nan)
        bins = np.arange(len(self.squares[0]))
        return self.squares[0] / curve.take(abs(bins - bins[:, None]), mode="clip")

    def show(
        self, ax: Axes | None, values: list[np.ndarray], norm: Normalize, cmap: str, bar: str | None
    ) -> AxesImage:
        """Draw the first of `values` above the diagonal, and any second one below."""
        require(cmap in colormaps, f"`cmap` must name a matplotlib colour map; got {cmap!r}.")
        ax = self.window.axes(ax)
        ax.set_facecolor(_MASKED)
        images = [
            ax.imshow(
                square,
                cmap=colormaps[cmap].with_extremes(bad=(0, 0, 0, 0)),
                norm=norm,
                origin="lower",
                extent=(self.first, self.last, self.first, self.last),
                transform=Affine2D.from_values(0.5, sign, 0.5, -sign, 0, 0) + ax.transData,
                interpolation="nearest",
                aspect="auto",
            )
            for square, sign in zip(values, (1, -1))
        ]
        self.window.axes(ax)
        ax.set(ylim=(-self.reach if len(values) > 1 else 0, self.reach), ylabel="Distance (Mb)")
        ax.yaxis.set_major_formatter(IN_MB)
        if bar is not None:
            _add_colorbar(ax, images[0], bar, height=1 / len(values))
        return images[0]


def _add_colorbar(ax: Axes, image: AxesImage, label: str, height: float) -> None:
    place = ax.inset_axes((1.015, (1 - height) / 2, 0.015, height))
    bar = ax.figure.colorbar(image, place)
    bar.set_label(label, size=7)
    if isinstance(image.norm, LogNorm) and image.get_clim()[1] < 30 * image.get_clim()[0]:
        place.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    place.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    place.yaxis.set_minor_formatter(NullFormatter())
    place.tick_params(labelsize=7)


def _square(diagonals: np.ndarray) -> np.ndarray:
    n = diagonals.shape[1]
    square = np.full((n, n), np.nan, np.float32)
    for k, diagonal in enumerate(diagonals):
        np.fill_diagonal(square[:, k:], diagonal[: n - k])
    return square


def _scale_to(reference: np.ndarray, diagonals: np.ndarray) -> float:
    """The factor that gives `diagonals` the total of `reference`, where both are measured."""
    is_shared = np.isfinite(reference + diagonals)
    is_shared[:_NEAREST_DIAGONALS] = False
    wanted = reference[is_shared].sum()
    total = diagonals[is_shared].sum()
    return float(wanted / total) if wanted > 0 and total > 0 else 1.0


def _one_read(square: np.ndarray) -> float:
    filled = square[square > 0]
    return float(np.percentile(filled, _ONE_READ_PERCENTILE)) if len(filled) else 1.0


def _observed_over_expected(square: np.ndarray) -> np.ndarray:
    from cooltools.lib.numutils import observed_over_expected

    lower = np.ascontiguousarray(square.T)  # cooltools reads the lower triangle
    ratios = observed_over_expected(lower, np.isfinite(lower))[0]
    return np.where(np.isnan(square), np.nan, ratios.T)


def _log2(ratios: np.ndarray, norm: Normalize) -> np.ndarray:
    """An empty pixel gets the lowest colour; it is not masked."""
    with np.errstate(divide="ignore"):
        return np.maximum(np.log2(ratios), norm.vmin or 0)


def _ratio_norm(vmin: float | None, vmax: float | None) -> Normalize:
    """Symmetric about 0, unless both limits are given."""
    if vmax is None:
        vmax = _RATIO_LIMIT if vmin is None else abs(vmin)
    if vmin is None:
        vmin = -vmax
    require(vmin < vmax, f"`vmin` must be under `vmax`; they are {vmin:g} and {vmax:g}.")
    return Normalize(vmin, vmax)


def _contact_norm(
    square: np.ndarray, width: int, vmin: float | None, vmax: float | None
) -> Normalize:
    """The scale follows the map's own decay, so that maps of any depth look alike."""
    diagonals = [square.diagonal(k) for k in range(width)]
    means = np.array([np.nanmean(own) for own in diagonals if (own > 0).any()] or [1.0])
    if vmax is None:
        vmax = 1.5 * means[min(1, len(means) - 1)]
    if vmin is None:
        vmin = min(0.6 * means[len(means) * 3 // 4 :].mean(), vmax / 10)
    require(
        0 < vmin < vmax,
        f"The colours are on a log scale, so `vmin` must be above 0 and under `vmax`; they are "
        f"{vmin:g} and {vmax:g}.",
    )
    return LogNorm(vmin, vmax)
