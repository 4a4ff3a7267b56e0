"""Faults that neither the compiler nor the linker reports."""

import re
from collections import defaultdict

from conftest import ROOT


def test_no_two_headers_define_one_type():
    """The linker would keep one of the two destructors, and use it for both."""
    places = defaultdict(list)
    for header in (ROOT / "src").rglob("*.h"):
        text = header.read_text()
        space = re.search(r"^namespace ([\w:]+)", text, re.MULTILINE)
        for name in re.findall(r"^(?:struct|class|enum class) ([\w:]+)[^;{]*\{", text, re.MULTILINE):
            places[space and space[1], name].append(header.name)
    assert len(places) > 100
    assert {name: headers for name, headers in places.items() if len(headers) > 1} == {}
