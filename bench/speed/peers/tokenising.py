"""The batch call that skips offsets, on every core."""

import json
from pathlib import Path

from jobs import JOB, answer, fastest
from tokenizers import Tokenizer

tokenizer = Tokenizer.from_file(JOB["model"] + "/tokenizer.json")
tokenizer.no_truncation()
tokenizer.no_padding()
texts = [json.loads(line)["text"] for line in Path(JOB["reports"]).read_bytes().splitlines()]
tokens = sum(map(len, tokenizer.encode_batch_fast(texts)))
answer(seconds=fastest(lambda: tokenizer.encode_batch_fast(texts)), check=tokens)
