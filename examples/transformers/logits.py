"""Prints the logits of an encoder that `interlock text export` wrote.

python logits.py FOLDER "A report."
"""

import json
import math
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch.nn.functional import layer_norm, linear
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer


def logits(folder: Path, text: str) -> dict[str, float]:
    about = json.loads((folder / "manifest.json").read_text())["contents"]
    ids = AutoTokenizer.from_pretrained(folder)(text, truncation=True)["input_ids"]
    if about["loader"] == "AutoModelForSequenceClassification":
        row = AutoModelForSequenceClassification.from_pretrained(folder)(torch.tensor([ids])).logits[0]
        return dict(zip(about["labels"], row.tolist(), strict=True))

    # The fewest windows, as equal as they can be, each between the two special tokens.
    start, *words, end = ids
    count = max(1, math.ceil(len(words) / (about["window"] - 2)))
    windows = [[start, *words[i * len(words) // count : (i + 1) * len(words) // count], end] for i in range(count)]
    encoder = AutoModel.from_pretrained(folder)
    states = torch.cat([encoder(torch.tensor([window])).last_hidden_state[0] for window in windows])

    # Each label attends to the tokens of all the windows.
    head = load_file(folder / "label_attention.safetensors")
    states = layer_norm(
        states, states.shape[1:], head["LayerNorm.weight"], head["LayerNorm.bias"], about["norm_epsilon"]
    )
    attention, evidence = linear(states, head["dense.weight"], head["dense.bias"]).chunk(2, dim=1)
    return dict(zip(about["labels"], (attention.softmax(0) * evidence).sum(0).tolist(), strict=True))


if __name__ == "__main__":
    print(json.dumps(logits(Path(sys.argv[1]), sys.argv[2]), indent=2))
