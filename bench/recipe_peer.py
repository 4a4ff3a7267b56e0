"""The peer's side of recipe.py: NASP-T's recipe written directly in Transformers, PyTorch and scikit-learn.

It shares no code with Interlock: it makes its own split, rules, augmentation and thresholds.
"""

import argparse
import copy
import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.metrics import f1_score, precision_recall_curve

BATCH = 8
RATE = 3e-5
BETA = 0.9
Rule = tuple[int, int, float]


def read(path: Path) -> list[dict[str, Any]]:
    with path.open() as lines:
        return [json.loads(line) for line in lines]


def mine(labels: Any) -> list[Rule]:
    both = labels.T @ labels
    confidence = both / np.maximum(labels.sum(0), 1)[:, None]
    kept = (confidence >= 0.65) & (confidence >= 2 * labels.mean(0)) & (both >= 20)
    return [(a, b, float(confidence[a, b])) for a, b in np.argwhere(kept).tolist() if a != b]


def broken(labels: Any, rules: list[Rule]) -> list[tuple[int, int]]:
    """The row and the missing conclusion of each violation."""
    return [(row, b) for a, b, _ in rules for row in np.flatnonzero(labels[:, a] > labels[:, b]).tolist()]


def thresholds(scores: Any, truth: Any) -> Any:
    def best(label: int) -> float:
        precision, recall, cuts = precision_recall_curve(truth[:, label], scores[:, label])
        return float(cuts[np.argmax((precision * recall / np.maximum(precision + recall, 1e-12))[:-1])])

    return np.array([best(label) if truth[:, label].any() else 0.5 for label in range(truth.shape[1])])


class Classifier:
    def __init__(self, options: argparse.Namespace, labels: int) -> None:
        self.max_tokens = options.max_tokens
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(options.encoder)
        self.model = transformers.AutoModelForSequenceClassification.from_pretrained(options.encoder, num_labels=labels)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def logits(self, texts: list[str]) -> Any:
        batch = self.tokenizer(texts, truncation=True, max_length=self.max_tokens, padding=True, return_tensors="pt")
        return self.model(**batch.to(self.model.device)).logits

    def scores(self, texts: list[str]) -> Any:
        self.model.eval()
        with torch.inference_mode():
            parts = [self.logits(texts[first : first + 32]) for first in range(0, len(texts), 32)]
        return torch.cat(parts).sigmoid().cpu().numpy()


def train(classifier: Classifier, texts: list[str], labels: Any, rules: list[Rule], epochs: int) -> Any:
    """Yields after each epoch."""
    model = classifier.model
    targets = torch.tensor(labels, dtype=torch.float32, device=model.device)
    bce = torch.nn.BCEWithLogitsLoss(pos_weight=(len(texts) - targets.sum(0)) / targets.sum(0).clamp(min=1))
    premises, conclusions, weights = (torch.tensor(part, device=model.device) for part in zip(*rules, strict=True))
    groups = [
        {"params": [p for p in model.parameters() if (p.dim() > 1) == decays], "weight_decay": 0.01 * decays}
        for decays in (True, False)
    ]
    optimizer = torch.optim.AdamW(groups, lr=RATE, fused=True)
    steps = epochs * -(-len(texts) // BATCH)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    for _ in range(epochs):
        model.train()
        for rows in torch.randperm(len(texts)).split(BATCH):
            logits = classifier.logits([texts[row] for row in rows])
            gaps = (logits[:, premises].sigmoid() - logits[:, conclusions].sigmoid()).relu()
            (bce(logits, targets[rows]) + BETA * (gaps.mean(0) * weights).mean()).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--encoder", required=True)
    for name in ("--max-tokens", "--epochs", "--seed"):
        parser.add_argument(name, type=int, required=True)
    options = parser.parse_args()
    transformers.set_seed(options.seed)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    reports = read(options.train)
    names = sorted({label for report in reports for label in report["labels"]})

    def columns(some: list[dict[str, Any]]) -> tuple[list[str], Any]:
        return [r["text"] for r in some], np.array([[name in r["labels"] for name in names] for r in some], dtype=int)

    shuffled = [reports[row] for row in np.random.permutation(len(reports))]
    tenth = len(reports) // 10
    validation_texts, validation_labels = columns(shuffled[:tenth])
    texts, labels = columns(shuffled[2 * tenth :])
    rules = mine(labels)
    copies = broken(labels, rules)
    texts += [texts[row] for row, _ in copies]
    labels = np.vstack([labels, *(labels[row] | (np.arange(len(names)) == added) for row, added in copies)])

    classifier = Classifier(options, len(names))
    best_f1 = -1.0
    for _ in train(classifier, texts, labels, rules, options.epochs):
        scores = classifier.scores(validation_texts)
        cuts = thresholds(scores, validation_labels)
        if (f1 := f1_score(validation_labels, scores >= cuts, average="micro")) > best_f1:
            best_f1, best_cuts, best_weights = f1, cuts, copy.deepcopy(classifier.model.state_dict())

    classifier.model.load_state_dict(best_weights)
    test_texts, truth = columns(read(options.test))
    predicted = classifier.scores(test_texts) >= best_cuts
    result = {f"{mean}_f1": f1_score(truth, predicted, average=mean, zero_division=0) for mean in ("micro", "macro")}
    result |= {"violations": len(broken(predicted, rules)), "gold_violations": len(broken(truth, rules))}
    print(json.dumps(result | {"hamming": float((truth != predicted).mean())}))


if __name__ == "__main__":
    main()
