"""The readers take a third of the package's time to import, so that waits for their first use."""

from typing import TYPE_CHECKING

from zdd._basics.late import Late

if TYPE_CHECKING:
    from zdd._io.readers import arrays, files, matrix, table
else:
    arrays, files, matrix, table = (
        Late(f"zdd._io.readers.{name}") for name in ("arrays", "files", "matrix", "table")
    )

__all__ = ["arrays", "files", "matrix", "table"]
