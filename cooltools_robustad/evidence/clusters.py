"""UMAP and k-means on the occupancy of domains."""

import math

import numpy as np
import pandas as pd

from ..errors import import_extra, warn

_NEIGHBOURS = 15  # UMAP's default
_FEWEST_POINTS = 4  # that UMAP can embed
_KMEANS_STARTS = 10


def cluster_occupancy(occupied: np.ndarray, n_clusters: int, seed: int) -> pd.DataFrame:
    """``umap1 umap2 cluster`` for each row of a boolean (domain, feature) array."""
    if len(occupied) == 0:
        return pd.DataFrame({"umap1": [], "umap2": [], "cluster": np.array([], int)})
    # Equal rows are embedded once: thousands of copies would be each other's only neighbours.
    patterns, pattern_of_row, copies = np.unique(
        occupied, axis=0, return_inverse=True, return_counts=True
    )
    if len(patterns) < n_clusters:
        n_clusters = len(patterns)
        warn(
            f"The domains show only {n_clusters} patterns of occupancy, "
            "so there are that many groups."
        )
    points = _embed(patterns, seed)
    k_means = import_extra("sklearn.cluster", "cluster").KMeans(
        n_clusters, n_init=_KMEANS_STARTS, random_state=seed
    )
    labels = k_means.fit_predict(points, sample_weight=copies)
    clusters = number_by_occupancy(labels, patterns.sum(axis=1), copies)
    per_pattern = pd.DataFrame({"umap1": points[:, 0], "umap2": points[:, 1], "cluster": clusters})
    return per_pattern.iloc[pattern_of_row.ravel()].reset_index(drop=True)


def _embed(patterns: np.ndarray, seed: int) -> np.ndarray:
    repeats = math.ceil(_FEWEST_POINTS / len(patterns))
    vectors = np.tile(patterns.astype(float), (repeats, 1))
    umap = import_extra("umap", "cluster").UMAP(
        n_neighbors=min(_NEIGHBOURS, len(vectors) - 1), init="random", random_state=seed, n_jobs=1
    )
    return umap.fit_transform(vectors)[: len(patterns)]


def number_by_occupancy(
    labels: np.ndarray, n_occupied: np.ndarray, copies: np.ndarray
) -> np.ndarray:
    """Renumber the patterns' `labels` from 1, for the cluster whose domains are most occupied."""
    occupancy = np.bincount(labels, copies * n_occupied) / np.bincount(labels, copies)
    most_occupied_first = np.argsort(-occupancy, kind="stable")
    rank = np.argsort(most_occupied_first)
    return rank[labels] + 1
