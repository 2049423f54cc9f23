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
