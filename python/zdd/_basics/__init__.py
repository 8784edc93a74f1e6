"""Errors, arguments, limits, labels and wording. They know nothing of data."""
