"""Neural classification of safety reports and traces, held to written rules.

This module loads neither libtorch nor scikit-learn until `TextClassifier` is used. `interlock.torch` has the
differentiable functions.
"""

from typing import TYPE_CHECKING

from interlock import _threads  # noqa: F401 (it watches for forks)
from interlock._logic import version
from interlock.errors import Failure, InputError
from interlock.reports import Reports, read_reports
from interlock.rules import Rules
from interlock.temporal import Automaton, Formula, Monitor

__version__ = version()
__all__ = [
    "Automaton",
    "Failure",
    "Formula",
    "InputError",
    "Monitor",
    "Reports",
    "Rules",
    "TextClassifier",
    "read_reports",
]

if TYPE_CHECKING:
    from interlock.text import TextClassifier
else:

    def __getattr__(name: str) -> object:
        if name != "TextClassifier":
            raise AttributeError(f"module 'interlock' has no attribute {name!r}")
        from interlock.text import TextClassifier

        return TextClassifier
