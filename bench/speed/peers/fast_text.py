"""fastText as its tutorial sets it for several labels: pairs, one against all, 25 epochs, 50 dimensions."""

import pickle
import string
from pathlib import Path
from typing import Any

import fasttext
import numpy
from coding import CORES, Rows, best_thresholds, predict, training_parts, truth_of
from jobs import JOB, answer

PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation + "\r\n").encode(),
    (string.ascii_lowercase + " " * (len(string.punctuation) + 2)).encode(),
)
extras = Path(JOB["model"] + ".pickle")


def plain(row: dict[str, Any]) -> str:
    return str(row["text"].encode().translate(PLAIN).decode())


def score(rows: Rows) -> Any:
    labels, values = model.predict([plain(row) for row in rows], k=-1)
    scores = numpy.zeros((len(rows), len(names)))
    numpy.put_along_axis(
        scores, numpy.array([[places[label] for label in own] for own in labels]), numpy.array(values), 1
    )
    return scores


if JOB["work"] == "train":
    training, validation, names = training_parts()
    places = {f"__label__{i}": i for i in range(len(names))}
    lines = (" ".join([*(f"__label__{names.index(name)}" for name in row["labels"]), plain(row)]) for row in training)
    Path(JOB["model"] + ".txt").write_text("\n".join(lines))
    model = fasttext.train_supervised(
        JOB["model"] + ".txt",
        lr=0.5,
        epoch=25,
        wordNgrams=2,
        bucket=200_000,
        dim=50,
        loss="ova",
        thread=CORES,
        verbose=0,
    )
    model.save_model(JOB["model"])
    extras.write_bytes(pickle.dumps((names, places, best_thresholds(score(validation), truth_of(validation, names)))))
    answer()
else:
    model = fasttext.load_model(JOB["model"])
    names, places, thresholds = pickle.loads(extras.read_bytes())
    predict(score, names, thresholds)
