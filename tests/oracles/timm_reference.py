"""FOLDER [TENSORS]: writes a random ResNet18 into FOLDER, or its answer to a picture into TENSORS.timm."""

import sys

import timm
import torch
from safetensors.torch import load_file, save_file
from torchvision.models import ResNet18_Weights

torch.manual_seed(0)
weights = f"{sys.argv[1]}/model.safetensors"
model = timm.create_model("resnet18", zero_init_last=False)
if len(sys.argv) == 2:
    model(torch.randn(4, 3, 32, 32))
    save_file(model.state_dict(), weights)
else:
    model.load_state_dict(load_file(weights))
    view = ResNet18_Weights.IMAGENET1K_V1.transforms()(load_file(sys.argv[2])["picture"][None] / 255)
    save_file({"view": view.contiguous(), "logits": model.eval()(view)}, sys.argv[2] + ".timm")
