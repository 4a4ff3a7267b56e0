"""Explanations, suspects and comparisons on real reports, against scikit-learn, SciPy and cleanlab."""

import runpy

import pytest
from conftest import ROOT

np = pytest.importorskip("numpy")
features = pytest.importorskip("sklearn.feature_extraction.text")
stats = pytest.importorskip("scipy.stats")
bench = runpy.run_path(str(ROOT / "bench/explanations.py"))
read, write = bench["read"], bench["write"]


@pytest.fixture(scope="module")
def reports(data):
    return read(data / "asrs/train.jsonl")


@pytest.fixture(scope="module")
def models(interlock, reports, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, rows in ("old", reports[::20]), ("new", reports[::5]):
        interlock("text", "train", write(folder / "data.jsonl", rows), "-o", folder / name, "--encoder", "ngram")
    return folder / "old", folder / "new"


def test_supporting_sentences_matter_far_more_than_random_ones(interlock, reports, models, tmp_path):
    fall = bench["removal"](interlock.path, models[1], reports[1::35], tmp_path)["fall"]
    assert fall["supporting"] > 2.5 * fall["random"] > 0
    assert fall["supporting"] > 1.5 * fall["longest"]


def test_similar_reports_are_scikit_learns(interlock, reports, models, tmp_path):
    plain = [row for row in reports if row["text"].isascii()]
    archive, new = plain[::10], plain[1::200]
    interlock("text", "index", write(tmp_path / "archive.jsonl", archive), "-o", tmp_path / "index")
    found = interlock.json(
        "text", "explain", models[0], write(tmp_path / "new.jsonl", new), "--index", tmp_path / "index"
    )
    vectors = features.TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+")
    known = vectors.fit_transform(row["text"] for row in archive)
    cosines = (vectors.transform(row["text"] for row in new) @ known.T).toarray()
    for report, own in zip(found["reports"], cosines, strict=True):
        assert [near["similarity"] for near in report["similar"]] == pytest.approx(np.sort(own)[:-4:-1], abs=1e-4)
        assert sorted(report["similar"][0]["labels"]) == sorted(archive[own.argmax()]["labels"])


@pytest.mark.parametrize("noise", bench["NOISES"])
def test_suspects_are_as_precise_as_cleanlabs(interlock, reports, noise, tmp_path):
    pytest.importorskip("cleanlab")
    found = bench["precision"](interlock.path, reports[::2], noise, 0, tmp_path)
    for measure, (ours, theirs, _) in found.items():
        # With a flip in nearly every report, both tools blame the right label all but a few times in 175.
        chance = 0.03 if (noise, measure) == ("every cell", "labels") else 0
        assert ours + chance >= theirs > 0, measure


def test_paired_intervals_are_scipys(interlock, reports, models, tmp_path):
    rows = reports[1::10]
    data = write(tmp_path / "data.jsonl", rows)
    found = interlock.json("text", "compare", *models, data, "--include-trained")
    counts = []
    for model in models:
        interlock(
            "text", "predict", model, write(data, [{"text": row["text"]} for row in rows]), "-o", tmp_path / "out.jsonl"
        )
        pairs = [
            [set(own["labels"]) & found["labels"].keys() for own in pair]
            for pair in zip(rows, read(tmp_path / "out.jsonl"), strict=True)
        ]
        counts += [[2 * len(true & said) for true, said in pairs], [len(true) + len(said) for true, said in pairs]]

    def change(old_hits, old_all, new_hits, new_all, axis=-1):
        return new_hits.sum(axis) / new_all.sum(axis) - old_hits.sum(axis) / old_all.sum(axis)

    expected = stats.bootstrap(counts, change, paired=True, method="percentile", rng=0).confidence_interval
    assert found["micro_f1"]["change"] == pytest.approx(change(*np.array(counts)))
    assert found["micro_f1"]["interval"] == pytest.approx(expected, abs=0.002)
    assert found["micro_f1"]["verdict"] == "better"
