"""Exported encoders against Transformers, and corrections that another program has re-saved."""

import csv
import json
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WORDS = ["fire", "bird", "wind", "the", "crew", "saw", "a"]


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def reports(tmp_path):
    """Report N has the words of N's binary digits, and the first three are its labels."""
    with (tmp_path / "reports.jsonl").open("w") as file:
        for number in range(1, 128):
            words = [word for bit, word in enumerate(WORDS) if number >> bit & 1]
            labels = [word.title() for word in words if word in WORDS[:3]]
            print(json.dumps({"id": f"{number:04}", "text": " ".join(words * 4), "labels": labels}), file=file)
    return tmp_path / "reports.jsonl"


@pytest.mark.parametrize("family", ["Bert", "DistilBert"])
@pytest.mark.parametrize("recipe", [["--recipe", "paper"], ["--no-blend", "--window", 8]], ids=["paper", "windows"])
def test_transformers_gives_an_export_the_same_logits(interlock, reports, tmp_path, family, recipe):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    safetensors = pytest.importorskip("safetensors.torch")
    tiny, model, export, coded = (tmp_path / name for name in ("tiny", "model", "export", "coded.jsonl"))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    inner = {"intermediate_size" if family == "Bert" else "hidden_dim": 64}
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.1, **inner}
    torch.manual_seed(0)
    config = getattr(transformers, f"{family}Config")(vocab_size=len(vocabulary), **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(tiny)
    (tiny / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    options = ["--encoder", tiny, "--epochs", 2, "--learning-rate", 1e-3, "--max-tokens", 20, *recipe]
    interlock("text", "train", reports, "-o", model, *options)
    interlock("text", "predict", model, reports, "-o", coded, "--precision", "float32")
    about = interlock.json("text", "export", model, "-o", export)

    theirs, loading = getattr(transformers, about["loader"]).from_pretrained(export, output_loading_info=True)
    assert list(theirs.config.id2label.values()) == ["Bird", "Fire", "Wind"]
    assert not loading["unexpected_keys"]
    assert all(key.startswith("pooler.") for key in loading["missing_keys"])
    assert not (export / "seen.txt").exists()
    calibration = model / "calibration.safetensors"
    slopes, intercepts = safetensors.load_file(calibration)["scalings"].T if calibration.exists() else (1, 0)
    logits = runpy.run_path(str(ROOT / "examples/transformers/logits.py"))["logits"]
    for row in rows(coded)[::21]:
        ours = (torch.tensor(list(row["scores"].values()), dtype=torch.float64).logit() - intercepts) / slopes
        assert logits(export, row["text"]) == pytest.approx(
            dict(zip(row["scores"], ours.tolist(), strict=True)), abs=1e-3
        )

    assert "--overwrite" in interlock("text", "export", model, "-o", export, status=2).stderr
    interlock("text", "export", model, "-o", export, "--overwrite")
    assert "holds a model" in interlock("text", "export", model, "-o", model, "--overwrite", status=2).stderr


def test_a_workbook_of_corrections_trains_as_the_corrected_labels_do(interlock, reports, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    train = ["text", "train", "--encoder", "ngram", "-o"]
    interlock(*train, tmp_path / "model", reports)
    assert "only n-grams" in interlock("text", "export", tmp_path / "model", "-o", tmp_path / "export", status=2).stderr
    interlock("text", "predict", tmp_path / "model", reports, "-o", tmp_path / "coded.csv")

    book, corrected = openpyxl.Workbook(), rows(reports)
    with (tmp_path / "coded.csv").open() as file:
        coded = list(csv.DictReader(file))
    book.active.append(["Reviewed", *coded[0]])
    for place, row in reversed(list(enumerate(coded))):
        is_reviewed = place % 10 == 0
        book.active.append([is_reviewed or None, *{**row, "id": int(row["id"]), "labels": "wind"}.values()])
        if is_reviewed:
            corrected[place]["labels"] = ["Wind"]
    book.save(tmp_path / "coded.xlsx")
    (tmp_path / "corrected.jsonl").write_text("".join(json.dumps(row) + "\n" for row in corrected))

    ours = interlock.json(*train, tmp_path / "ours", reports, "--corrections", tmp_path / "coded.xlsx")
    assert (ours["corrections"]["used"], ours["corrections"]["unreviewed"]) == (13, 114)
    interlock(*train, tmp_path / "plain", tmp_path / "corrected.jsonl")
    assert (tmp_path / "ours/manifest.json").read_text() == (tmp_path / "plain/manifest.json").read_text()
