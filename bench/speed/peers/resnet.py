"""The paper's perception: timm's ResNet18 under Adam, with torchvision's transforms. The whole process is timed.

It does less than Interlock: its loss is that of the images alone, and it saves nothing.
"""

import csv
from pathlib import Path
from typing import Any

import timm
import torch
from jobs import JOB, answer
from PIL import Image
from torchvision.models import ResNet18_Weights

side = JOB["side"]
transform = ResNet18_Weights.IMAGENET1K_V1.transforms(crop_size=side, resize_size=side * 256 // 224)


def batches(split: str) -> list[list[str]]:
    found: dict[int, list[str]] = {}
    with Path(JOB["folder"], f"sequence_{split}.csv").open() as file:
        for row in csv.DictReader(file):
            files = [cell for name, cell in row.items() if name.startswith("img_")]
            found.setdefault(int(row["seq_id"]) // JOB["batch_size"], []).extend(files)
    return list(found.values())


def logits(files: list[str]) -> Any:
    return model(torch.stack([transform(Image.open(Path(JOB["stimuli"], file)).convert("RGB")) for file in files]))


model = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=10)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-4, fused=True)
for _ in range(2):
    model.train()
    for batch in batches("train"):
        digits = torch.tensor([int(Path(file).parent.name) for file in batch])
        torch.nn.functional.cross_entropy(logits(batch), digits).backward()
        optimizer.step()
        optimizer.zero_grad()
    model.eval()
    with torch.inference_mode():
        for batch in batches("val"):
            logits(batch)
answer(images=2 * sum(map(len, batches("train"))))
