"""Lay out MNIST, Fashion-MNIST or the Free Spoken Digit Dataset as ROOT/data/SPLIT/SET/CLASS/FILE.

That is where LTLZinc's specs, and those in examples/traces, look for stimuli under `--stimuli ROOT`.
"""

import argparse
import gzip
import math
import re
import struct
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CLASSES = {
    "mnist": [str(digit) for digit in range(10)],
    "fmnist": ["top", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"],
}
SPLITS = ["train", "val", "test"]
FIRST_VAL_TAKE = 10
FIRST_TRAIN_TAKE = 15


class Stimulus(NamedTuple):
    split: str
    label: str
    name: str
    content: bytes


def read_idx(folder: Path, name: str, dimensions: int) -> tuple[tuple[int, ...], bytes]:
    """The shape and the bytes of an IDX file, which may be gzipped."""
    packed = folder / f"{name}.gz"
    content = gzip.decompress(packed.read_bytes()) if packed.exists() else (folder / name).read_bytes()
    start = 4 + 4 * dimensions
    if len(content) >= start and content[:4] == bytes([0, 0, 8, dimensions]):
        shape = struct.unpack(f">{dimensions}I", content[4:start])
        if math.prod(shape) == len(content) - start:
            return shape, content[start:]
    raise ValueError(f"{folder / name}: this is not a whole IDX file of bytes in {dimensions} dimensions")


def grey_png(pixels: bytes, height: int, width: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + pixels[row * width : (row + 1) * width] for row in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows, 1)) + chunk(b"IEND")


def images(source: Path, classes: list[str]) -> Iterator[Stimulus]:
    """Each is named by its index in its IDX file, as in LTLZinc's published sequences."""
    for split, stem in [("train", "train"), ("test", "t10k")]:
        (count, height, width), pixels = read_idx(source, f"{stem}-images-idx3-ubyte", 3)
        _, labels = read_idx(source, f"{stem}-labels-idx1-ubyte", 1)
        if len(labels) != count or max(labels, default=0) >= len(classes):
            raise ValueError(f"{source}: the {stem} labels do not fit the {count} images and {len(classes)} classes")
        size = height * width
        for index, label in enumerate(labels):
            png = grey_png(pixels[index * size : (index + 1) * size], height, width)
            yield Stimulus(split, classes[label], f"{index}.png", png)


def sounds(source: Path, held_out: dict[str, str]) -> Iterator[Stimulus]:
    """Split by speaker if `held_out` gives some of them a split, and otherwise by take."""
    clips = [match for path in source.iterdir() if (match := re.fullmatch(r"(\d)_(.+)_(\d+)\.wav", path.name))]
    if not clips:
        raise ValueError(f"{source}: no file here is named DIGIT_SPEAKER_TAKE.wav")
    speakers = {clip[2] for clip in clips}
    if unknown := sorted(held_out.keys() - speakers):
        raise ValueError(f"no speaker is named {unknown[0]}; there are {', '.join(sorted(speakers))}")
    for clip in clips:
        take = int(clip[3])
        by_take = "test" if take < FIRST_VAL_TAKE else "val" if take < FIRST_TRAIN_TAKE else "train"
        split = held_out.get(clip[2], "train") if held_out else by_take
        yield Stimulus(split, clip[1], clip[0], (source / clip[0]).read_bytes())


def lay_out(stimuli: Iterator[Stimulus], data: Path, name: str) -> int:
    """Write all of the stimuli or none. Adding to an earlier layout could put one file into two splits."""
    for split in SPLITS:
        if (data / split / name).exists():
            raise ValueError(f"{data / split / name} exists; remove it, or choose another ROOT")
    data.mkdir(parents=True, exist_ok=True)
    count = 0
    with tempfile.TemporaryDirectory(dir=data, prefix=".partial-") as staging:
        for stimulus in stimuli:
            folder = Path(staging, stimulus.split, stimulus.label)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / stimulus.name).write_bytes(stimulus.content)
            count += 1
        for staged in list(Path(staging).iterdir()):
            (data / staged.name).mkdir(exist_ok=True)
            staged.rename(data / staged.name / name)
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=[*CLASSES, "fsdd"])
    parser.add_argument("source", type=Path, help="the folder of the four IDX files, or of the recordings")
    parser.add_argument("root", type=Path, help="the folder to pass as --stimuli")
    parser.add_argument("--val-speakers", nargs="+", default=[], metavar="NAME", help="split fsdd by speaker")
    parser.add_argument("--test-speakers", nargs="+", default=[], metavar="NAME", help="instead of by take")
    args = parser.parse_args()
    held_out = dict.fromkeys(args.val_speakers, "val") | dict.fromkeys(args.test_speakers, "test")
    if held_out and args.set != "fsdd":
        parser.error("only fsdd has speakers")
    if set(args.val_speakers) & set(args.test_speakers):
        parser.error("a speaker cannot be in both val and test")
    stimuli = sounds(args.source, held_out) if args.set == "fsdd" else images(args.source, CLASSES[args.set])
    try:
        count = lay_out(stimuli, args.root / "data", args.set)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"Wrote {count} files under {args.root / 'data'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
