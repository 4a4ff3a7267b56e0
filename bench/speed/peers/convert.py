"""NAME FOLDER [REPORTS]: saves a classifier, and with reports to calibrate on, its ONNX and OpenVINO conversions."""

import itertools
import json
import sys
from pathlib import Path

import torch
import transformers


def convert(name: str, folder: Path, reports: Path) -> None:
    import nncf
    import openvino
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tokenizer.save_pretrained(folder)
    classifiers = transformers.AutoModelForSequenceClassification
    model = classifiers.from_pretrained(folder, attn_implementation="eager").eval()
    example = (torch.ones(2, 9, dtype=torch.long), torch.tensor([[1] * 9, [1] * 8 + [0]]))
    names = ["input_ids", "attention_mask"]
    plain = str(folder / "plain.onnx")
    torch.onnx.export(
        model, example, plain, input_names=names, dynamic_axes={name: {0: "b", 1: "n"} for name in names}, dynamo=False
    )
    fused = optimize_model(plain, "bert", model.config.num_attention_heads, model.config.hidden_size)
    fused.save_model_to_file(str(folder / "float32.onnx"))
    quantize_dynamic(
        folder / "float32.onnx",
        folder / "int8.onnx",
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": 1},
    )
    Path(plain).unlink()

    converted = openvino.convert_model(
        classifiers.from_pretrained(folder).eval(), example_input=example, input=[[-1, -1], [-1, -1]]
    )
    openvino.save_model(converted, folder / "float32.xml", compress_to_fp16=False)
    with reports.open() as lines:
        texts = [json.loads(line)["text"] for line in itertools.islice(lines, 16)]
    encoded = (tokenizer(text, truncation=True, max_length=128, return_tensors="np") for text in texts)
    samples = [[one[name] for name in names] for one in encoded]
    quantised = nncf.quantize(converted, nncf.Dataset(samples), model_type=nncf.ModelType.TRANSFORMER, subset_size=16)
    openvino.save_model(quantised, folder / "int8.xml", compress_to_fp16=False)


def main() -> None:
    name, folder = sys.argv[1], Path(sys.argv[2])
    sys.stdout = sys.stderr
    classifiers = transformers.AutoModelForSequenceClassification
    if name == "random":
        classifiers.from_config(transformers.DistilBertConfig(num_labels=52)).save_pretrained(folder)
    else:
        classifiers.from_pretrained(name, num_labels=52).save_pretrained(folder)
        convert(name, folder, Path(sys.argv[3]))
    (folder / "done").touch()


if __name__ == "__main__":
    main()
