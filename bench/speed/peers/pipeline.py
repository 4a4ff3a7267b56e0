"""The whole process is timed."""

import json
from pathlib import Path

from jobs import JOB, answer
from transformers import pipeline

text = json.loads(Path(JOB["reports"]).read_text())["text"]
answer(labels=pipeline("text-classification", JOB["model"])(text, top_k=None, truncation=True, max_length=512))
