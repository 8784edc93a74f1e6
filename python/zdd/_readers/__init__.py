"""Files, frames and matrices to datasets. Imported only when one is read."""
