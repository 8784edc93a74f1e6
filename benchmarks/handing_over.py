"""Writing workbooks and pages, and the accuracy of patterns as features on the Golub data."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import zdd
from benchmarks import harness


def writing(data: Path, rules: int, format: str) -> Callable[[], Any]:
    found = zdd.mine(zdd.read(data / "fimi/online-retail.dat"), min_count=50).rules()[:rules]

    def work() -> int:
        found.write(file := io.BytesIO(), format=format)
        return round(file.tell(), -5)

    return work


def accuracies(data: Path) -> None:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from zdd.sklearn import PatternFeatures

    table = zdd.read_matrix(data / "microarray/golub_all_aml_72.csv.gz")
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0)
    harness.print_header("Before logistic regression", "Accuracy", "Deviation", "Seconds a fit")
    for first in (StandardScaler(), PatternFeatures(), PatternFeatures(max_length=1)):
        model = make_pipeline(first, LogisticRegression(max_iter=1000))
        runs = cross_validate(model, table.values, table.classes, cv=folds)
        scores, seconds = runs["test_score"], runs["fit_time"].mean()
        harness.print_row(
            f"`{first}`", f"{scores.mean():.1%}", f"{scores.std():.1%}", f"{seconds:.2f}"
        )


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    harness.print_machine()
    harness.print_header("Rules", "As", "Seconds", "MB")
    for rules, format in [(50_000, "html"), (200_000, "html"), (50_000, "xlsx"), (10**6, "xlsx")]:
        contender = partial(writing, arguments.data, rules, format)
        [timing] = harness.alternate([contender], arguments.repeats, arguments.limit)
        harness.print_row(
            f"{rules:,}", format, harness.seconds_text(timing), f"{timing.answer / 1e6:.1f}"
        )
    accuracies(arguments.data)


if __name__ == "__main__":
    main()
