"""Readers, which return plain rows and labels, and writers, which take plain arrays."""
