"""Writes interlock/_options.py in the build, from the `describe` of each C++ struct of options."""

import importlib
import keyword
import sys
from pathlib import Path

HEADER = '''"""The options of the C++ library, with their types and help. The build writes this file."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TypedDict
'''


def fields(options: list[tuple[str, str, object, str]], *, defaults: bool) -> str:
    lines = []
    for name, kind, default, meaning in options:
        line = f"    {name}{'_' * keyword.iskeyword(name)}: {kind}{' | None' * (default is None)}"
        lines += [f"{line} = {default!r}" if defaults else line, f"    {meaning!r}"]
    return "\n".join(lines)


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.append(str(package))  # The package itself cannot be imported yet.
    structs = importlib.import_module("_logic")._keywords | importlib.import_module("_neural")._keywords
    parts = [HEADER]
    for name, options in structs.items():
        parts.append(f"class {name}(TypedDict, total=False):\n{fields(options, defaults=False)}\n")
    classifier = structs["ClassifierOptions"]
    parts.append(
        "@dataclass(kw_only=True, eq=False, repr=False)\n"
        f"class ClassifierParameters:\n{fields(classifier, defaults=True)}\n"
    )
    listing = "".join(f"{name}\n    {meaning}\n" for name, _, _, meaning in classifier)
    parts.append(f"CLASSIFIER_HELP = {listing!r}\n")
    (package / "_options.py").write_text("\n\n".join(parts))


if __name__ == "__main__":
    main()
