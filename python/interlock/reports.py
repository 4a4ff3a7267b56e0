"""Files of reports, read as the commands read them."""

import warnings
from dataclasses import dataclass, field
from os import PathLike
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from interlock import _logic
from interlock._options import ReadOptions
from interlock._tables import UNKNOWN


@dataclass(frozen=True, eq=False)
class Reports:
    """Reports without repeats. Its `repr` shows none of their text."""

    ids: list[str] = field(repr=False)
    texts: list[str] = field(repr=False)
    labels: list[str]
    """The names of the columns of `truth`."""
    truth: NDArray[np.float32] = field(repr=False)
    """[reports, labels]: 1, 0, or NaN where nobody coded the label."""

    def __len__(self) -> int:
        return len(self.ids)


def read_reports(*files: str | PathLike[str], needs_text: bool = True, **options: Unpack[ReadOptions]) -> Reports:
    """Reads tables, ASRS exports or SIAM files. What was skipped or merged is a warning.

    A model's answers are refused as labels, unless `labels` names their column.
    """
    found = _logic.read_reports(files, needs_text, dict(options))
    for note in found["notes"]:
        warnings.warn(note, stacklevel=2)
    truth = np.where(found["cells"] == UNKNOWN, np.float32("nan"), found["cells"])
    return Reports(found["ids"], found["texts"], found["labels"], truth)
