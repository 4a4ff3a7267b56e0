"""Token ids against those of Transformers. The tests that download a tokenizer need INTERLOCK_TEST_HUB=1."""

import json
import os
import random
import string
import subprocess
import sys
import time
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer

MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilbert-base-uncased", "google-bert/bert-base-cased"]
FILES = ["config.json", "tokenizer*.json", "vocab.txt", "added_tokens.json", "special_tokens_map.json"]
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
NO_LIMIT = 10**9

FRAGMENTS = [
    *SPECIAL,
    *["[sep]", "[MASK", "<s>", "<S>", "##", "##ing", "engine", "FAILED", "3;200ft", "go", "Around", "go around"],
    *["TCAS", "tcas", "-RA", "ILS", "ils", "_", "a" * 50, "é" * 50, " ", " ", " ", "\t", "\r\n", "\0", "\x0b", "\x85"],
    *["café", "cafe\u0301", "İ", "ΟΔΟΣ", "ẞ", "ǅ", "ﬁ", "Ａ", "\u212b", "\u2260", "\u1fef", "\u037e", "’", "—", "°"],
    *["飛行機", "\uf900", "한국어", "がぎ", "ไทย", "हिंदी", "طائرة", "✈\ufe0f", "👩\u200d✈", "\ufffd", "\ue000"],
    *["\u00a0", "\u00ad", "\u200b", "\u2028", "\u3000", "\ufeff", "\u034f", "\u0323", "\u302e", "\U0001d165"],
    *["\U0001d16d", "\U0001d15e", "\U0001e944", "\u1df6"],
]


@pytest.fixture(scope="module")
def probe(build):
    def run(folder, texts, *save_to, max_tokens=NO_LIMIT):
        """The ids of each text, and the seconds for loading and for encoding."""
        done = subprocess.run(
            [build / "tests/bin/tokenizer_probe", folder, str(max_tokens), *save_to],
            input=b"".join(text.encode() + b"\xff" for text in texts),
            capture_output=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return [list(map(int, line.split())) for line in done.stdout.splitlines()], *map(float, done.stderr.split())

    return run


@pytest.fixture(scope="module", params=MODELS)
def pretrained(request):
    if os.environ.get("INTERLOCK_TEST_HUB") != "1":
        pytest.skip("INTERLOCK_TEST_HUB is not 1")
    return Path(snapshot_download(request.param, allow_patterns=FILES))


def awkward_texts():
    choose = random.Random(0)
    return ["".join(choose.choices(FRAGMENTS, k=choose.choice([0, 3, 10, 30, 300]))) for _ in range(400)]


def write_tokenizer(folder, characters, config):
    """A vocabulary that spells by single characters, so that the ids show exactly what the normaliser gave."""
    pieces = [prefix + c for c in characters if not c.isspace() for prefix in ("", "##")]
    (folder / "vocab.txt").write_text("\n".join([*SPECIAL, *pieces]) + "\n", encoding="utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "BertTokenizer", **config}))


def reference(folder, texts, **options):
    return AutoTokenizer.from_pretrained(folder)(texts, return_attention_mask=False, **options)["input_ids"]


def differing(texts, ours, theirs):
    return [text for text, a, b in zip(texts, ours, theirs, strict=True) if a != b]


def check_with_saved_copy(probe, folder, saved):
    texts = awkward_texts()
    expected = reference(folder, texts)
    saved.mkdir()
    assert differing(texts, probe(folder, texts, saved)[0], expected) == []
    assert differing(texts, probe(saved, texts)[0], expected) == []
    assert differing(texts, reference(saved, texts), expected) == []
    truncated = reference(folder, texts, truncation=True, max_length=16)
    assert differing(texts, probe(folder, texts, max_tokens=16)[0], truncated) == []


ADDED = {
    "900": {"content": "Go Around", "lstrip": True, "rstrip": True},
    "901": {"content": "TCAS", "normalized": False},
    "902": {"content": "TCAS-RA", "normalized": False},
    "903": {"content": "ils", "single_word": True},
    "904": {"content": "飛行", "normalized": True},
    "905": {"content": "<s>", "special": True},
}
LAYOUTS = {
    "uncased": ({}, {}),
    "cased": ({"do_lower_case": False}, {}),
    "cased without accents": ({"do_lower_case": False, "strip_accents": True}, {}),
    "uncased with accents": ({"strip_accents": False, "tokenize_chinese_chars": False}, {}),
    "added tokens": ({"added_tokens_decoder": ADDED}, {}),
    "split special tokens": ({"added_tokens_decoder": ADDED, "split_special_tokens": True}, {}),
    "more special tokens": ({"bos_token": "<s>", "additional_special_tokens": ["TCAS"], "mask_token": "ILS"}, {}),
    "older files": (
        {},
        {
            "added_tokens.json": {"tcas": 901, "<s>": 900},
            "special_tokens_map.json": {"cls_token": "<s>", "additional_special_tokens": ["ILS"]},
        },
    ),
}


@pytest.mark.parametrize(("config", "files"), LAYOUTS.values(), ids=LAYOUTS)
def test_options_and_file_layouts(probe, tmp_path, config, files):
    write_tokenizer(tmp_path, sorted(set(string.ascii_letters + "".join(FRAGMENTS) + "οδσßǆ=\u0307\U0001d157")), config)
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    check_with_saved_copy(probe, tmp_path, tmp_path / "saved")


@pytest.mark.parametrize("name", ["BertTokenizer", "PreTrainedTokenizerFast", "TokenizersBackend"])
def test_files_saved_by_transformers(probe, tmp_path, name):
    write_tokenizer(tmp_path, string.ascii_letters, {"do_lower_case": False})
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    tokenizer.add_tokens(["TCAS", "go around"])
    folder = tmp_path / "theirs"
    tokenizer.save_pretrained(folder)
    config = json.loads((folder / "tokenizer_config.json").read_text())
    # It contradicts tokenizer.json, and the class decides which of the two wins.
    config.update(tokenizer_class=name, do_lower_case=True)
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    check_with_saved_copy(probe, folder, tmp_path / "saved")


def test_awkward_text_with_pretrained_vocabularies(probe, pretrained, tmp_path):
    check_with_saved_copy(probe, pretrained, tmp_path / "saved")


@pytest.mark.parametrize("lower_case", [True, False])
def test_every_code_point(probe, tmp_path, lower_case):
    characters = [chr(c) for c in range(sys.maxunicode + 1) if not 0xD800 <= c <= 0xDFFF]
    # Every script that has case, marks or punctuation lies in the first two planes.
    write_tokenizer(tmp_path, [c for c in characters if c < "\U00020000"], {"do_lower_case": lower_case})
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)

    def mismatches(groups):
        texts = [" ".join(f"a{c}b" for c in group) for group in groups]
        return differing(groups, probe(tmp_path, texts)[0], (tokenizer.encode(text) for text in texts))

    blocks = mismatches([characters[i : i + 256] for i in range(0, len(characters), 256)])
    assert [f"{ord(c):04X}" for c in mismatches([c for block in blocks for c in block])] == []


def test_every_asrs_report_and_speed(probe, pretrained, data, monkeypatch):
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    files = [data / "asrs/train.jsonl", data / "asrs/test.jsonl"]
    texts = [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()]
    tokenizer = AutoTokenizer.from_pretrained(pretrained)
    assert tokenizer(texts[0])["input_ids"]  # A call drops the padding and truncation that tokenizer.json sets.
    start = time.process_time()
    expected = tokenizer.backend_tokenizer.encode_batch_fast(texts)
    their_seconds = time.process_time() - start

    ids, loading, our_seconds = probe(pretrained, texts)
    assert differing(range(len(texts)), ids, (encoding.ids for encoding in expected)) == []
    print(f"{sum(map(len, ids))} tokens: {our_seconds:.2f} s against {their_seconds:.2f} s; loaded in {loading:.4f} s")
    assert their_seconds > 3 * our_seconds
