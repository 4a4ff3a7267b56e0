"""Logits and gradients against those of Transformers."""

import json
import os
import subprocess

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
safetensors = pytest.importorskip("safetensors.torch")

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
NEW = ("classifier.", "pre_classifier.", "pooler.")


def compare(build, encoder, ids, folder):
    (folder / "ids.json").write_text(json.dumps(ids))
    subprocess.run([build / "tests/bin/encoder_probe", encoder, folder / "ids.json", DEVICE, folder], check=True)
    ours = safetensors.load_file(folder / "results")

    # Their encoder comes from the original files; only the new head comes from ours.
    model = transformers.AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=3).eval()
    saved = safetensors.load_file(folder / "model.safetensors")
    model.load_state_dict({name: value for name, value in saved.items() if name.startswith(NEW)}, strict=False)
    padded = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, ids)), batch_first=True)
    logits = model(input_ids=padded, attention_mask=padded > 0).logits
    torch.nn.functional.softplus(logits).mean().backward()

    assert (ours["logits"] - logits).abs().max() < 1e-4
    assert set(ours) == {"logits", *dict(model.named_parameters())}
    largest = max(weight.grad.abs().max() for weight in model.parameters())
    for name, weight in model.named_parameters():
        assert (ours[name] - weight.grad).abs().max() < 1e-4 * min(1, largest), name

    reloaded = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    assert torch.allclose(reloaded(input_ids=padded, attention_mask=padded > 0).logits, logits, atol=1e-5)


@pytest.mark.parametrize(
    "config",
    [
        transformers.BertConfig(
            vocab_size=60, hidden_size=48, num_hidden_layers=3, num_attention_heads=3, intermediate_size=70
        ),
        transformers.DistilBertConfig(vocab_size=60, dim=48, n_layers=3, n_heads=2, hidden_dim=70),
        transformers.DebertaV2Config(
            vocab_size=60,
            hidden_size=48,
            num_hidden_layers=3,
            num_attention_heads=3,
            intermediate_size=70,
            relative_attention=True,
            position_buckets=256,
            norm_rel_ebd="layer_norm",
            share_att_key=True,
            pos_att_type="p2c|c2p",
            position_biased_input=False,
        ),
    ],
    ids=["bert", "distilbert", "deberta"],
)
def test_random_encoder(build, tmp_path, config):
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config)
    with torch.no_grad():
        for weight in model.parameters():
            weight += 0.15 * torch.randn_like(weight)
    model.save_pretrained(tmp_path / "encoder")
    compare(build, tmp_path / "encoder", [torch.randint(1, 60, [n]).tolist() for n in (1, 70, 9, 512)], tmp_path)


@pytest.mark.skipif(os.environ.get("INTERLOCK_TEST_HUB") != "1", reason="INTERLOCK_TEST_HUB is not 1")
@pytest.mark.parametrize(
    "name",
    ["sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilbert-base-uncased", "google-bert/bert-base-cased"],
)
def test_pretrained_encoder_on_real_reports(build, data, tmp_path, name):
    with (data / "asrs/train.jsonl").open() as lines:
        texts = [json.loads(next(lines))["text"] for _ in range(3)]
    ids = transformers.AutoTokenizer.from_pretrained(name)(texts, truncation=True, max_length=256)["input_ids"]
    weights = transformers.utils.cached_file(name, "model.safetensors")
    transformers.utils.cached_file(name, "config.json")
    compare(build, os.path.dirname(weights), ids, tmp_path)
