"""Reads a page of --report with Python's own parser, and checks what must hold of every one."""

import re
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

MARKUP = '<img src=x>"&amp;{{ 7*7 }}'
TAGS = re.compile(
    "html|head|meta|title|style|body|h[123]|p|b|br|span|div|small|code|ul|li|table|thead|tbody|t[rhd]|figure|"
    "figcaption|blockquote|footer|svg|rect|circle|path|text|image"
)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []
        self.source = path.read_bytes().decode()
        self.feed(self.source)
        self.root = self.builder.close()
        self.text = words(self.root.find("body"))
        assert not self.open
        assert len(self.source) < 700_000
        assert not re.search(r"url\(|@import|\b(nan|inf)\b", self.source)

    def handle_starttag(self, tag, attrs):
        assert TAGS.fullmatch(tag)
        for name, value in attrs:
            assert name != "src" and not name.startswith("on")
            assert name != "href" or value.startswith("data:image/png;base64,")
        self.builder.start(tag, dict(attrs))
        self.open.append(tag)
        if tag in ("meta", "br"):
            self.builder.data(" ")
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        if self.open:
            self.builder.data(data)

    def rows(self, heading):
        """Of the tables with that word in their first column's heading."""
        tables = [table for table in self.root.iter("table") if heading in words(table.find("thead/tr/th"))]
        return [[words(cell) for cell in row] for table in tables for row in list(table.iter("tr"))[1:]]

    def drawings(self, description):
        return [svg for svg in self.root.iter("svg") if description in svg.get("aria-label")]


def words(element):
    return " ".join("".join(element.itertext()).split())


def texts(drawing):
    return [text.text for text in drawing.iter("text")]
