"""The pages about reports and rules, against SciPy and the commands' own JSON."""

import csv
import json
import random
import re
import shutil
import subprocess

import pytest
from conftest import ROOT
from page import MARKUP, Page, texts

EXAMPLES = ROOT / "examples/reports"


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def work(tmp_path_factory, interlock):
    """A model of 220 example reports, of which one label is markup, and the other 108."""
    folder = tmp_path_factory.mktemp("pages")
    with open(EXAMPLES / "reports.csv") as file:
        rows = list(csv.DictReader(file))
    random.Random(0).shuffle(rows)
    for i, row in enumerate(rows):
        row["labels"] = [MARKUP if label == "Diverted" else label for label in row["labels"].split("; ")]
        row.update(id=f"<b>{i}", date=f"2024-{i % 12 + 1:02}-01", text=f"</blockquote> zebra{i} {row['text']}")
    write(folder / "test.jsonl", rows[220:])
    train = ["text", "train", write(folder / "train.jsonl", rows[:220]), "--encoder", "ngram", "-o", folder / "model"]
    interlock(*train, "--rules", EXAMPLES / "coding.rules", "--report", folder / "train.html")
    return folder


@pytest.fixture
def evaluate(interlock, work, tmp_path):
    def run(*more, data=work / "test.jsonl", model=work / "model"):
        results = interlock.json("text", "evaluate", model, data, "--report", tmp_path / "page.html", *more)
        return results, Page(tmp_path / "page.html")

    return run


def unseen(work):
    return [json.loads(line) for line in (work / "test.jsonl").read_text().splitlines()]


def test_scores_intervals_mistakes_and_months_follow_from_the_predictions(interlock, work, evaluate, tmp_path):
    stats = pytest.importorskip("scipy.stats")
    results, page = evaluate()
    assert results == interlock.json("text", "evaluate", work / "model", work / "test.jsonl")
    interlock("text", "predict", work / "model", work / "test.jsonl", "-o", tmp_path / "out.jsonl")
    pairs = list(zip(unseen(work), map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()), strict=True))

    def cell(hits, of, scale=lambda share: share):
        if of == 0:
            return "–"
        low, high = stats.binomtest(hits, of).proportion_ci(method="wilson")
        return f"{scale(hits / of):.2f} {scale(low):.2f}–{scale(high):.2f}"

    shown = {row[0].removesuffix(" weak"): row[1:5] for row in page.rows("Label") if len(row) == 6}
    assert set(shown) == set(results["labels"]) and MARKUP in shown
    for label, row in shown.items():
        true, said = ({i for i, pair in enumerate(pairs) if label in pair[side]["labels"]} for side in (0, 1))
        hits = len(true & said)
        f1 = cell(hits, len(true | said), lambda jaccard: 2 * jaccard / (1 + jaccard))
        assert row == [str(len(true)), cell(hits, len(said)), cell(hits, len(true)), f1]
        assert f1.startswith(f"{results['labels'][label]['f1']:.2f}")

    added = [
        (-said["scores"][x], true["id"], x) for true, said in pairs for x in set(said["labels"]) - set(true["labels"])
    ]
    assert tuple(page.rows("Report")[0][:2]) == min(added)[1:]
    for number, _, model, coders in page.rows("#"):
        counts = [results[key]["rules"][int(number) - 1]["violations"] for key in ("audit", "gold_audit")]
        assert [int(model.split()[0]), int(coders.split()[0])] == counts
        assert f"#{number}: {counts[0]} / {counts[1]}" in texts(page.drawings("rules")[0])

    (months,) = page.drawings("By month, 2024-01 to 2024-12")
    commonest = next(iter(shown))
    january = [true for true, _ in pairs if true["date"] == "2024-01-01"]
    first = months.find("rect[@class='fill blue']/title").text
    assert first == f"{sum(commonest in row['labels'] for row in january)} of {len(january)}"


def test_reports_are_quoted_only_on_request(work, evaluate):
    training = Page(work / "train.html")
    assert training.drawings("amount of training data") and "held out" in training.text
    for text in (training.source, evaluate()[1].source, (work / "model/manifest.json").read_text()):
        assert "zebra" not in text and "runway" not in text
    assert str(work) not in training.source
    assert "</blockquote> zebra" in evaluate("--quote")[1].text


def test_drift_is_flagged_when_there_is_some(work, evaluate, tmp_path):
    assert "no clear difference" in evaluate()[1].text
    rows = unseen(work)
    longer = [{**row, "text": row["text"] * 2} for row in rows]
    text = evaluate(data=write(tmp_path / "longer.jsonl", longer))[1].text
    assert "length differs" in text and "wording differs" not in text
    foreign = [{**row, "text": row["text"].replace("the", "das"), "labels": [*row["labels"], MARKUP]} for row in rows]
    page = evaluate(data=write(tmp_path / "foreign.jsonl", foreign))[1]
    assert "wording differs" in page.text and "length differs" not in page.text
    assert [row[0] for row in page.rows("moved most") if row[4] == "up"] == [MARKUP]
    assert "flatter" in evaluate("--include-trained", data=work / "train.jsonl")[1].text


def test_an_older_model_says_what_is_missing(evaluate, tmp_path):
    model = ROOT / "tests/text/models/version-1"
    label = re.search(r'"name": "([^"]+)",\s*"threshold', (model / "manifest.json").read_text())[1]
    page = evaluate(model=model, data=write(tmp_path / "one.jsonl", [{"text": "a new report", "labels": [label]}]))[1]
    assert "Drift cannot be shown" in page.text and "no dates" in page.text


def test_training_without_held_out_reports_says_so(interlock, work, tmp_path):
    train = ["text", "train", work / "train.jsonl", "--encoder", "ngram", "--holdout", 0, "-o", tmp_path / "model"]
    interlock(*train, "--report", tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert "there are no scores" in page.text and page.drawings("By month")


def test_a_page_replaces_nothing_that_matters(interlock, work, tmp_path):
    data = shutil.copy(work / "test.jsonl", tmp_path / "data.jsonl")
    (tmp_path / "link.html").symlink_to(data)
    for more, message in [
        (["--report", data], "must end in .html"),
        (["--report", tmp_path / "link.html"], "also an input"),
        (["--report", tmp_path / "model/page.html"], "beside it"),
        (["--report", tmp_path / "nowhere/page.html"], "cannot write"),
        (["--quote"], "needs --report"),
    ]:
        assert (
            message
            in interlock("text", "train", data, "--encoder", "ngram", "-o", tmp_path / "model", *more, status=2).stderr
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.jsonl", "link.html"]
    assert data.read_bytes() == (work / "test.jsonl").read_bytes()


def test_500_labels_give_a_bounded_page(interlock, tmp_path):
    draw = random.Random(0)
    picks = [draw.sample(range(500), 12) for _ in range(700)]
    rows = [{"text": " ".join(f"w{i}" for i in own), "labels": [f"label {i}" for i in own]} for own in picks]
    data = write(tmp_path / "wide.jsonl", rows)
    interlock("text", "train", data, "--encoder", "ngram", "-o", tmp_path / "m", "--report", tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert len([row for row in page.rows("Label") if len(row) == 6]) == 80
    assert "the commonest and then the weakest" in page.text


def test_rules_show_their_findings_and_violations(interlock, tmp_path):
    def check(text, *more, status=0):
        (tmp_path / "own.rules").write_text(text)
        interlock("rules", "check", tmp_path / "own.rules", "--report", tmp_path / "page.html", *more, status=status)
        return Page(tmp_path / "page.html")

    page = check('"<i>a"\n"<i>a" -> "b"\n!("b" & "<i>a")\n0.5: "c" -> "d"\n', status=1)
    assert "contradict each other" in page.text
    assert {"<i>a", "b", "#1", "#2", "#3", "#4", "not"} <= set(texts(page.drawings("rules")[0]))
    page = check("".join(f'"l{i}" -> "l{i // 2}"\n' for i in range(1, 500)))
    assert "Of 499 rules" in page.text and len(page.rows("#")) == 60

    page = check((EXAMPLES / "coding.rules").read_text(), "--data", EXAMPLES / "reports.csv")
    audit = interlock.json("rules", "audit", EXAMPLES / "coding.rules", EXAMPLES / "reports.csv", status=1)
    expected = [[str(x["line"]), x["rule"], f"{x['violations']} of {x['active_premises']}"] for x in audit["rules"]]
    assert sorted(page.rows("#")) == expected


def test_chromium_prints_it_on_a_few_sheets(work, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}"]
    subprocess.run(["chromium", *options, f"--print-to-pdf={tmp_path / 'page.pdf'}", work / "train.html"], check=True)
    assert 2 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "page.pdf").read_bytes())) <= 6
