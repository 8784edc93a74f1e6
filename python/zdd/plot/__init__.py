"""Matplotlib pictures of results. Each function draws on `ax`, or on new axes, and returns them."""

from zdd.plot._figures import growth, lengths, sweep, thresholds
from zdd.plot._findings import covers, graph, rules

__all__ = ["covers", "graph", "growth", "lengths", "rules", "sweep", "thresholds"]
