"""TF-IDF of words and pairs, and liblinear's dual solver for each label, on every core."""

import pickle
from pathlib import Path

import numpy
from coding import best_thresholds, predict, training_parts, truth_of
from jobs import JOB, answer
from scipy.special import expit

if JOB["work"] == "train":
    from joblib import parallel_config
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    training, validation, names = training_parts()
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    features = words.fit_transform(row["text"] for row in training)
    with parallel_config("threading"):
        model = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear", dual=True), n_jobs=-1).fit(
            features, truth_of(training, names)
        )
    weights = numpy.ascontiguousarray(numpy.vstack([one.coef_ for one in model.estimators_]).T)
    bias = numpy.hstack([one.intercept_ for one in model.estimators_])
    scores = expit(words.transform(row["text"] for row in validation) @ weights + bias)
    Path(JOB["model"]).write_bytes(
        pickle.dumps((words, weights, bias, names, best_thresholds(scores, truth_of(validation, names))))
    )
    answer()
else:
    words, weights, bias, names, thresholds = pickle.loads(Path(JOB["model"]).read_bytes())
    predict(lambda rows: expit(words.transform(row["text"] for row in rows) @ weights + bias), names, thresholds)
