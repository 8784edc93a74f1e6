"""Files, frames and matrices to plain rows."""
