"""Datasets and results as frames and files. Imported only when one is made."""
