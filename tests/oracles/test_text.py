"""The text commands on real reports: scores against scikit-learn's, signals, and pretrained encoders."""

import json
import math
import os
import signal
import subprocess
import time

import pytest

metrics = pytest.importorskip("sklearn.metrics")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
safetensors = pytest.importorskip("safetensors.torch")


def rows(path):
    with path.open() as lines:
        return [json.loads(line) for line in lines]


def first(source, count, folder):
    (folder / source.name).write_text("".join(json.dumps(row) + "\n" for row in rows(source)[:count]))
    return folder / source.name


@pytest.fixture
def tiny(data, tmp_path):
    """An encoder with random weights and the words of some reports."""
    words = sorted({word for row in rows(data / "asrs/train.jsonl")[:100] for word in row["text"].lower().split()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    torch.manual_seed(0)
    config = transformers.DistilBertConfig(vocab_size=len(vocabulary), dim=32, n_layers=1, n_heads=2, hidden_dim=64)
    config.initializer_range = 0.1
    transformers.DistilBertModel(config).save_pretrained(tmp_path / "tiny")
    (tmp_path / "tiny/vocab.txt").write_text("\n".join(vocabulary) + "\n")
    return ["--encoder", tmp_path / "tiny", "--max-tokens", "64", "--learning-rate", "1e-3", "--mine"]


def test_scores_equal_scikit_learns(interlock, data, tiny, tmp_path):
    model, test = tmp_path / "model", data / "asrs/test.jsonl"
    interlock("text", "train", data / "asrs/train.jsonl", "-o", model, "--epochs", 1, *tiny)
    ours = interlock.json("text", "evaluate", model, test, "--include-trained")
    interlock("text", "predict", model, test, "-o", tmp_path / "coded.jsonl")

    coded = rows(tmp_path / "coded.jsonl")
    assert [(row["id"], row["date"], row["text"]) for row in coded] == [
        (row["id"], row["date"], row["text"]) for row in rows(test)
    ]
    names = list(ours["labels"])
    truth, predicted = ([[name in row["labels"] for name in names] for row in side] for side in (rows(test), coded))
    assert 0 < ours["micro_f1"] < 1
    for mean in ("micro", "macro"):
        assert ours[f"{mean}_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average=mean, zero_division=0))
    assert ours["hamming"] == pytest.approx(metrics.hamming_loss(truth, predicted))
    table = metrics.precision_recall_fscore_support(truth, predicted, zero_division=0)
    for key, column in zip(("precision", "recall", "f1", "support"), table, strict=True):
        assert [label[key] for label in ours["labels"].values()] == pytest.approx(column.tolist())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_stopped_run_resumes_to_the_same_model(interlock, data, tiny, tmp_path, stop):
    train = ["text", "train", first(data / "asrs/train.jsonl", 800, tmp_path), "--epochs", "3", *tiny]
    interlock(*train, "-o", tmp_path / "unbroken")
    with subprocess.Popen([interlock.path, *train, "-o", tmp_path / "resumed", "--checkpoint-seconds", "0"]) as run:
        while run.poll() is None and not (tmp_path / "resumed.checkpoint").exists():
            time.sleep(0.01)
        run.send_signal(stop)
    assert run.returncode == (3 if stop == signal.SIGINT else -stop)
    assert "Resuming" in interlock(*train, "-o", tmp_path / "resumed", "--resume").stderr
    for file in (tmp_path / "unbroken").iterdir():
        assert (tmp_path / "resumed" / file.name).read_bytes() == file.read_bytes(), file.name


def test_label_attention_over_windows_equals_its_definition(interlock, data, tiny, tmp_path):
    model, coded = tmp_path / "model", tmp_path / "coded.jsonl"
    train = first(data / "asrs/train.jsonl", 200, tmp_path)
    interlock("text", "train", train, "-o", model, *tiny[:2], "--epochs", 1, "--no-blend", "--window", 50)
    interlock(
        "text", "predict", model, first(data / "asrs/test.jsonl", 8, tmp_path), "-o", coded, "--precision", "float32"
    )

    encoder = transformers.AutoModel.from_pretrained(model)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    weights = safetensors.load_file(model / "model.safetensors")
    norm, dense = (
        [weights[f"label_attention.{part}.{kind}"] for kind in ("weight", "bias")] for part in ("LayerNorm", "dense")
    )
    slopes, intercepts = safetensors.load_file(model / "calibration.safetensors")["scalings"].T
    for row in rows(coded):
        start, *words, end = tokenizer(row["text"])["input_ids"]
        count = math.ceil(len(words) / 48)
        windows = [[start, *words[i * len(words) // count : (i + 1) * len(words) // count], end] for i in range(count)]
        states = torch.cat([encoder(torch.tensor([window])).last_hidden_state[0] for window in windows])
        attention, evidence = torch.nn.functional.linear(torch.layer_norm(states, [32], *norm, 1e-12), *dense).chunk(
            2, 1
        )
        scores = ((attention.softmax(0) * evidence).sum(0) * slopes + intercepts).sigmoid()
        assert list(row["scores"].values()) == pytest.approx(scores.tolist(), abs=1e-4)


@pytest.mark.skipif(os.environ.get("INTERLOCK_TEST_HUB") != "1", reason="INTERLOCK_TEST_HUB is not 1")
@pytest.mark.parametrize("name", ["sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilbert-base-uncased"])
def test_a_pretrained_encoder_trains_saves_and_predicts(interlock, data, tmp_path, name):
    model, coded = tmp_path / "model", tmp_path / "coded.jsonl"
    options = ["--encoder", name, "--max-tokens", 32, "--epochs", 1, "--recipe", "paper"]
    interlock("text", "train", first(data / "asrs/train.jsonl", 60, tmp_path), "-o", model, *options)
    test = first(data / "asrs/test.jsonl", 5, tmp_path)
    interlock("text", "predict", model, test, "-o", coded, "--precision", "float32")

    theirs = transformers.AutoModelForSequenceClassification.from_pretrained(model)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    for row in rows(coded):
        scores = theirs(**tokenizer(row["text"], truncation=True, max_length=32, return_tensors="pt")).logits.sigmoid()
        expected = dict(zip(theirs.config.id2label.values(), scores[0].tolist(), strict=True))
        assert row["scores"] == pytest.approx(expected, abs=1e-4)
