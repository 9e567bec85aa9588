"""Slow, literal versions of the papers' equations, on dense matrices with NaN at missing pixels."""

from functools import cache

import numpy as np


def diagonal(m, k, a, b):
    """D_k(a, b), without the pixels that are missing or off the map."""
    return [i for i in range(max(a, 0), min(b, len(m) - 1) - k + 1) if not np.isnan(m[i, i + k])]


def stratum(m, k, inside, crossing, gamma, drop_ties):
    x = np.array([m[i, i + k] for i in inside])[:, None]
    y = np.array([m[i, i + k] for i in crossing])[None, :]
    slack = 1 + 1e-12  # 1.2 * 5 must tie with 6
    wins, losses = (x > gamma * slack * y).sum(), (x < y / (gamma * slack)).sum()
    pairs = wins + losses if drop_ties else x.size * y.size
    return (wins - losses) / pairs if pairs else 0.0


def left_score(m, a, windows, gamma, drop_ties):
    def score(b):
        strata = [
            (k, diagonal(m, k, a, b), diagonal(m, k, a - k, a + k - 1)) for k in range(1, b - a + 1)
        ]
        return np.mean([stratum(m, *s, gamma, drop_ties) for s in strata])

    return max(score(a + w) for w in windows)


def right_score(m, b, windows, gamma, drop_ties):
    def score(a):
        strata = [
            (k, diagonal(m, k, a, b), diagonal(m, k, b - k + 1, b + k)) for k in range(1, b - a + 1)
        ]
        return np.mean([stratum(m, *s, gamma, drop_ties) for s in strata])

    return max(score(b - w) for w in windows)


def domain_score(m, a, b, nested, gamma, drop_ties, ends=("left", "right")):
    """S_[a,b] from bin a to bin b, without the pixels of the `nested` (first, last) pairs."""
    total = 0.0
    for k in range(1, b - a + 1):
        inside = [
            i for i in diagonal(m, k, a, b) if not any(p <= i and i + k <= q for p, q in nested)
        ]
        at = {"left": diagonal(m, k, a - k, a + k - 1), "right": diagonal(m, k, b - k + 1, b + k)}
        crossing = [i for end in ends for i in at[end]]
        total += (b - a + k + 1) * stratum(m, k, inside, crossing, gamma, drop_ties)
    return 2 * total / (3 * (1 + b - a) * (b - a))


def nested_domains(m, valid, left, right, rule, gamma, drop_ties, is_cut):
    """The paper's recurrence over the whole table: {(first bin, last bin): score}."""
    ordered = sorted([(a, "left") for a in left] + [(b, "right") for b in right])

    def level(a, b, domains):
        inside = [(p, q) for p, q in domains if a <= p and q <= b and (p, q) != (a, b)]
        return max((1 + level(p, q, inside) for p, q in inside), default=0)

    def with_delta(i, j, split):
        (a, side_i), (b, side_j) = ordered[i], ordered[j]
        size = b - a + 1
        if (side_i, side_j) != ("left", "right") or not rule.min_size <= size <= rule.max_size:
            return [split]
        if is_cut[i] and is_cut[j]:
            return [split]
        has_cut = is_cut[i] or is_cut[j]
        inner = {
            (p, q): s for (p, q), s in split.items() if q - p + 1 <= rule.near_copy_share * size
        }
        score = domain_score(m, a, b, inner, gamma, drop_ties)
        ends = [domain_score(m, a, b, inner, gamma, drop_ties, [end]) for end in ("left", "right")]
        floor = rule.cut_score if has_cut else rule.min_score
        floor *= 1 + rule.floor_per_level * level(a, b, inner) ** 3
        is_earned = rule.weaker_end_share < 0 or min(ends) >= rule.weaker_end_share * max(ends)
        if score >= floor and (is_earned or has_cut) and valid[a : b + 1].mean() >= 0.5:
            return [split, {**inner, (a, b): score}]
        return [split]

    @cache
    def table(i, j):
        splits = [table(i, k) | table(k, j) for k in range(i + 1, j)] or [{}]
        options = [found for split in splits for found in with_delta(i, j, split)]
        return max(options, key=lambda found: sum(found.values()))

    return table(0, len(ordered) - 1) if len(ordered) > 1 else {}


def qvalues(target, decoy, copies):
    def fdr(cutoff):
        return (sum(d >= cutoff for d in decoy) + 1) / (copies * sum(t >= cutoff for t in target))

    return [min(1, *(fdr(cutoff) for cutoff in target if cutoff <= t)) for t in target]


def refine(study, call, panel_scores, panel_calls, weights, radius):
    """The bin that a call moves to, and its number of matched samples."""
    matched = [
        s for s, calls in enumerate(panel_calls) if any(abs(c - call) <= radius for c in calls)
    ]

    def mean(j):
        terms = [(study[j], 1)] + [(panel_scores[s][j], weights[s]) for s in matched]
        known = [(score, weight) for score, weight in terms if not np.isnan(score)]
        return sum(score * weight for score, weight in known) / sum(weight for _, weight in known)

    near = [j for j in range(len(study)) if abs(j - call) <= radius and not np.isnan(study[j])]
    return max(near, key=mean) if matched else call, len(matched)


def armatus(m, gamma, min_samples, min_size=2):
    """Every domain set with its quality, best first. Gaps but the first have two bins or more."""
    n = len(m)

    def s(k, end):
        return np.triu(m[k:end, k:end]).sum() / (end - k) ** gamma

    mu = {
        d: np.mean([s(k, k + d) for k in range(n - d + 1)])
        for d in range(min_size, n + 2 - min_samples)
    }
    q = {
        (k, k + d): s(k, k + d) - mu[d]
        for d in mu
        for k in range(n - d + 1)
        if s(k, k + d) - mu[d] > 1e-9
    }

    def sets(at):
        if at == 0 or n - at != 1:
            yield ()
        for k, end in q:
            if k >= at and (at == 0 or k - at != 1):
                yield from (((k, end), *rest) for rest in sets(end))

    return sorted(((sum(q[d] for d in found), found) for found in sets(0) if found), reverse=True)


def heaviest_disjoint(weights, at=0):
    return max(
        (w + heaviest_disjoint(weights, end) for (start, end), w in weights.items() if start >= at),
        default=0,
    )


def stripe_score(counts, weights, a, windows, contrasts):
    """The left score of bin a. A contrast is (inside rows, crossing rows, weight, top diagonal)."""
    m, total = counts + 0 * np.outer(weights, weights), 0.0
    for inside, crossing, weight, top in contrasts:
        score, variance, z = 0.0, 0.0, {}
        for k in range(1, top + 1):
            rows = diagonal(m, k, 0, len(m))
            observed, exposure = (
                {i: m[i, i + k] for i in rows},
                {i: 1 / (weights[i] * weights[i + k]) for i in rows},
            )
            decay = sum(observed.values()) / sum(exposure.values()) if rows else 0
            dispersion = (
                np.mean(
                    [(observed[i] - decay * exposure[i]) ** 2 / (decay * exposure[i]) for i in rows]
                )
                if decay
                else 0
            )
            both = [i for i in rows if a - min(crossing, k) <= i < a + inside]
            if both and dispersion > 1e-9:
                n, share = (
                    sum(observed[i] for i in both),
                    sum(exposure[i] for i in both if i >= a) / sum(exposure[i] for i in both),
                )
                score += (sum(observed[i] for i in both if i >= a) - n * share) / dispersion
                variance += n * share * (1 - share) / dispersion
            z[k] = score / np.sqrt(variance + 1e-9)
        total += weight * max(z[w] for w in windows if w <= top)
    return total / np.sqrt(total**2 + 100)


def hierarchy(intervals):
    """The level and the parent of each (start, end)."""

    def holds(outer, inner):
        return outer != inner and outer[0] <= inner[0] < outer[1] and inner[1] <= outer[1]

    @cache
    def level(outer):
        return max((1 + level(inner) for inner in intervals if holds(outer, inner)), default=0)

    def parent(inner):
        around = [(b - a, a, i) for i, (a, b) in enumerate(intervals) if holds((a, b), inner)]
        return min(around)[2] if around else -1

    return list(map(level, intervals)), list(map(parent, intervals))


def local_expected(observed, expected):
    """Of dense upper triangles, with 0 expected at the missing pixels and the first diagonals."""
    out = np.zeros(expected.shape)
    for i, j in np.argwhere(expected > 0):
        square = np.s_[max(i - 5, 0) : i + 6, max(j - 5, 0) : j + 6]
        out[i, j] = expected[i, j] * observed[square].sum() / expected[square].sum()
    return out


def anchor_z(observed, local, precision, min_window):
    """The dot statistic of each row and each column."""
    n = len(local)
    spare = (
        1.5
        / np.maximum(precision, 1e-30)[
            abs(np.subtract(*np.indices((n, n)))).clip(0, len(precision) - 1)
        ]
    )
    padded = [np.pad(x, 1) for x in (np.minimum(observed, 3 * local + spare) * (local > 0), local)]
    taps, squares = np.outer([0.6, 1, 0.6], [0.6, 1, 0.6]), np.zeros((n, n))
    for i, j in np.argwhere(np.triu(local, min_window) > 0):
        o, e = (precision[j - i] * (x[i : i + 3, j : j + 3] * taps).sum() for x in padded)
        squares[i, j] = max(2 * (np.sqrt(o + 3 / 8) - np.sqrt(e + 3 / 8)) - 1, 0) ** 2
    return np.sqrt([squares.sum(axis=1), squares.sum(axis=0)])


def strength(counts, weights, strata):
    """Mantel-Haenszel's log2 ratio and variance, over (diagonal, inside rows, crossing rows)."""
    m, exposure = counts + 0 * np.outer(weights, weights), 1 / np.outer(weights, weights)
    top = bottom = spread = shares = 0.0
    for k, *groups in strata:
        valid = [[i for i in rows if i in diagonal(m, k, 0, len(m))] for rows in groups]
        (oi, ox), (ei, ex) = (
            [sum(x[i, i + k] for i in rows) for rows in valid] for x in (m, exposure)
        )
        if ei and ex:
            top += oi * ex / (ei + ex)
            bottom += ox * ei / (ei + ex)
            spread += (oi + ox) * ei * ex / (ei + ex) ** 2
            shares += (oi + ox) * ei * ex / (ei + ex) ** 2 * ei / (ei + ex)
    if not spread:
        return np.nan, np.nan
    share = shares / spread
    top, bottom, spread = top + (1 - share) / 2, bottom + share / 2, spread + share * (1 - share)
    return np.log2(top / bottom), spread / (top * bottom) / np.log(2) ** 2
