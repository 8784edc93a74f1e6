"""Files, frames and matrices to plain rows, in steps that do not call back:

source (bytes and text), format (`delimited`, `workbook`, `arff`, `frames`, `fimi`), `infer`, `layouts`.
"""
