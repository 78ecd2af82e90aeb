"""Least squares for many unknowns, of which each row holds only a few."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values


def balance(pulled: Indices, rows: Matrix, weight: Values, goals: Values, slack: Values) -> Values:
    """`pulled` says which unknown each term of a row is for. `slack` draws each unknown to 0."""
    own, weighted = np.arange(len(slack)), weight[:, None] * rows
    where = np.reshape(np.broadcast_arrays(pulled[:, :, None], pulled[:, None]), (2, -1))
    terms = np.concatenate([(weighted[:, :, None] * rows[:, None]).ravel(), slack])
    normal = sparse.csc_array((terms, tuple(np.hstack([where, [own, own]]))))
    pull = np.bincount(pulled.ravel(), (weighted * goals[:, None]).ravel(), len(own))
    return spsolve(normal, pull)
