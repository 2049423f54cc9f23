"""Which examples share sentences, and which are each other's reverse."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from glue_diag.stats.arrays import Ints


def codes_of(*columns: Sequence[str]) -> list[Ints]:
    """Give equal values of the columns one number, not consecutively. An empty cell is -1."""
    numbers, fresh = {"": -1}, count()
    return [np.fromiter(map(numbers.setdefault, c, fresh), np.int64, len(c)) for c in columns]


def link_families(size: int, columns: Sequence[Ints]) -> Ints:
    """Group rows that share a code in any column, directly or through other rows.

    >>> link_families(4, [np.array([0, 1, 5, -1]), np.array([1, 2, 6, -1])]).tolist()
    [0, 0, 1, 2]
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not columns:
        return np.arange(size)
    # A graph of rows and, numbered after them, sentences.
    rows, codes = np.tile(np.arange(size), len(columns)), np.concatenate(columns)
    edges = rows[codes >= 0], size + codes[codes >= 0]
    nodes = size + int(codes.max()) + 1
    graph = coo_array((np.ones(len(edges[0]), bool), edges), shape=(nodes, nodes))
    return connected_components(graph, directed=False)[1][:size].astype(np.int64)


def reversed_partners(first: Ints, second: Ints) -> Ints:
    """Match each row with one that has its sentences exchanged. Duplicates pair off in order.

    >>> reversed_partners(np.array([0, 0, 1, 2]), np.array([1, 1, 0, 3])).tolist()
    [2, -1, 0, -1]
    """
    low, high = np.minimum(first, second), np.maximum(first, second)
    rows = np.flatnonzero((low >= 0) & (low != high))
    pair = low[rows] * (high.max() + 1) + high[rows]
    direction = 2 * pair + (first[rows] > second[rows])
    order = np.argsort(direction, kind="stable")
    rows, direction = rows[order], direction[order]
    # The n-th forward row of a pair goes with its n-th backward row.
    forward = np.flatnonzero(direction % 2 == 0)
    rank = forward - np.searchsorted(direction, direction[forward])
    backward = np.searchsorted(direction, direction[forward] + 1) + rank
    exists = backward < np.searchsorted(direction, direction[forward] + 1, side="right")
    partners = np.full(len(first), -1)
    partners[rows[forward[exists]]] = rows[backward[exists]]
    partners[rows[backward[exists]]] = rows[forward[exists]]
    return partners


def whole_groups(codes: Ints) -> Ints:
    """Number the groups from 0. A row with a negative code, or alone in its group, gets -1.

    >>> whole_groups(np.array([7, 3, 7, -1, -1, 9, 9])).tolist()
    [0, -1, 0, -1, -1, 1, 1]
    """
    _, inverse, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    grouped = (codes >= 0) & (sizes[inverse] > 1)
    groups = np.full(len(codes), -1)
    groups[grouped] = np.unique(codes[grouped], return_inverse=True)[1]
    return groups


def next_in_group(groups: Ints) -> Ints:
    """Each row's successor in its group, whose last row leads back to its first; -1 with no group.

    >>> next_in_group(np.array([0, 1, 0, 1, 1, -1])).tolist()
    [2, 3, 0, 4, 1, -1]
    """
    order = np.argsort(groups, kind="stable")
    firsts = np.unique(groups[order], return_index=True)[1]
    lasts = np.append(firsts[1:], len(groups)) - 1
    following = np.roll(order, -1)
    following[lasts] = order[firsts]
    successors = np.empty_like(order)
    successors[order] = following
    return np.where(groups >= 0, successors, -1)
