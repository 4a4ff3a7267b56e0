"""`data inspect` against Python's own readers and writers."""

import csv
import datetime
import json
import random
from collections import Counter

import openpyxl
import pytest

LABELS = ["Fire", "Bird, large", "Überflug", 'So-called "UFO"']


@pytest.fixture(scope="module")
def reports():
    rng = random.Random(0)
    words = ["gear", "a,b", "c;d", '"quoted"', "line\nbreak", "tab\tstop", "naïve", "x|y", "<&>"]
    return [
        (number, " ".join(rng.choices(words, k=rng.randint(1, 30))), rng.sample(LABELS, rng.randint(0, 3)))
        for number in range(300)
    ]


def check(summary, texts, label_lists):
    lengths = [len(text.split()) for text in texts]
    assert summary["documents"] == len(texts)
    assert summary["labels"] == Counter(label for labels in label_lists for label in labels)
    assert (summary["words"]["min"], summary["words"]["max"]) == (min(lengths), max(lengths))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("spell", ["; ".join, str, json.dumps])
def test_tables_from_the_csv_module(interlock, tmp_path, reports, separator, quoting, spell):
    path = tmp_path / "reports.csv"
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file, delimiter=separator, quoting=quoting)
        writer.writerow(["id", "text", "labels"])
        writer.writerows((number, text, spell(labels)) for number, text, labels in reports)
    check(interlock.json("data", "inspect", path), [r[1] for r in reports], [r[2] for r in reports])


def test_a_workbook_from_openpyxl(interlock, tmp_path, reports):
    book = openpyxl.Workbook()
    book.active.append(["Reports of last year"])
    sheet = book.create_sheet("Reports")
    sheet.append(["Confidential"])
    sheet.append(["id", "day", "text", *LABELS])
    for number, text, labels in reports:
        sheet.append([number, datetime.date(2024, 3, 1), text, *(label in labels for label in LABELS)])
    path = tmp_path / "reports.xlsx"
    book.save(path)
    check(interlock.json("data", "inspect", path), [r[1] for r in reports], [r[2] for r in reports])
    assert interlock.json("data", "inspect", path, "--labels", "day")["labels"] == {"2024-03-01": len(reports)}


@pytest.mark.parametrize("name", ["asrs/train.jsonl", "ntsb/test.jsonl"])
def test_real_json_lines(interlock, data, name):
    rows = [json.loads(line) for line in (data / name).read_bytes().splitlines()]
    check(interlock.json("data", "inspect", data / name), [r["text"] for r in rows], [r["labels"] for r in rows])


def test_the_real_siam_matrix(interlock, data):
    path = data / "siam2007/TrainCategoryMatrix.csv"
    rows = list(csv.reader(path.read_text().splitlines()))
    summary = interlock.json("data", "inspect", path)
    assert summary["documents"] == len(rows)
    assert summary["labels"] == Counter(f"class{i:02}" for row in rows for i, cell in enumerate(row, 1) if cell == "1")


def test_a_real_export_saved_as_a_workbook(interlock, data, tmp_path):
    path = data / "asrs/exports/uas.csv"
    book = openpyxl.Workbook()
    with path.open(newline="") as file:
        for row in csv.reader(file):
            book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(tmp_path / "uas.xlsx")
    saved, exported = (interlock.json("data", "inspect", file) for file in (tmp_path / "uas.xlsx", path))
    for key in ("documents", "labels", "unknown", "words"):
        assert saved[key] == exported[key]
