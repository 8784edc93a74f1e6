"""Files, frames and matrices to datasets. Only `fimi` and `options` are imported up front."""
