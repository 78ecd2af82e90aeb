"""HFH-Font's table 1, from the fonts that `benchmarks.quality` has filled.

Perceptual distance, FID and the font classifier all use microsoft/resnet-50 at 64 px.
"""

import numpy as np
import torch
import ufoLib2
from fontTools.ttLib import TTFont
from transformers import ResNetModel

from benchmarks import yardstick
from benchmarks.common import FOUR, OUT, show
from benchmarks.yardstick import FACES
from demo.cutting import noto_serif

NETWORK = ResNetModel.from_pretrained("microsoft/resnet-50").eval()
_MEAN, _SPREAD = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
_TAUGHT = 120  # characters of each font, for the classifier


@torch.inference_mode()
def features(outlines, frame) -> list[torch.Tensor]:
    """The output of each of the network's stages."""
    small = np.array([yardstick.shrink(yardstick.render(each, frame)) for each in outlines])
    paper = (1 - torch.tensor(small, dtype=torch.float32)[:, None] - _MEAN) / _SPREAD
    found = [NETWORK(some, output_hidden_states=True).hidden_states for some in paper.split(50)]
    return [torch.cat(stage) for stage in zip(*found, strict=True)]


def distance(ours, theirs) -> float:
    """LPIPS without its learned weights: the mean over stages, of unit feature vectors."""
    pairs = zip(ours, theirs, strict=True)
    unit = torch.nn.functional.normalize
    return float(np.mean([(unit(a) - unit(b)).square().sum(1).mean() for a, b in pairs]))


def frechet(a: torch.Tensor, b: torch.Tensor) -> float:
    x, y = ((each - each.mean(0)).double() / (len(each) - 1) ** 0.5 for each in (a, b))
    spread = x.square().sum() + y.square().sum() - 2 * torch.linalg.matrix_norm(x @ y.T, "nuc")
    return float((a.mean(0) - b.mean(0)).square().sum() + spread)


def texture(stages) -> torch.Tensor:
    return torch.cat([stage.mean((2, 3)) for stage in stages[:3]], 1).double()


def classifier(faces: list[yardstick.Face]):
    """Linear discriminants for the four, two more faces, Noto Serif and five weights of Sans."""
    others = [yardstick.Face.load(name, FACES).font for name in ("yen", "klee")]
    sans = TTFont(yardstick.noto_path(), fontNumber=2)
    fonts = [(font, None) for font in (*(face.font for face in faces), *others, noto_serif())]
    fonts += [(sans, weight) for weight in (100, 300, 400, 600, 900)]
    cmaps = [font.getBestCmap() for font, _ in fonts]
    chars = [c for c in faces[0].references if all(ord(c) in cmap for cmap in cmaps)][:_TAUGHT]
    classes = []
    for font, weight in fonts:
        outlines = yardstick.cubic_outlines(font, chars, weight)
        frame = yardstick.centred(outlines, font["head"].unitsPerEm)
        classes.append(texture(features(outlines.values(), frame)))
    means = torch.stack([each.mean(0) for each in classes])
    within = torch.cat([each - each.mean(0) for each in classes]).T.cov()
    shrunk = within + 0.1 * within.diag().diag() + 1e-9 * torch.eye(len(within))
    axes = torch.linalg.solve(shrunk, means.T)
    return lambda stages: (texture(stages) @ axes - (means * axes.T).sum(1) / 2).argmax(1)


def filled(path, chars):
    return yardstick.filled_outlines(ufoLib2.Font.open(path), chars).values()


def main() -> None:
    faces = [yardstick.Face.load(name, FACES) for name in FOUR]
    classify, frames = classifier(faces), list(map(yardstick.frame_of, faces))
    true = [
        features(yardstick.cubic_outlines(face.font, face.targets).values(), frame)
        for face, frame in zip(faces, frames, strict=True)
    ]
    for count in (1, 10, 100, 775):
        made = [
            features(filled(OUT / f"{name}-{count}.ufo", face.targets), frame)
            for name, face, frame in zip(FOUR, faces, frames, strict=True)
        ]
        pooled = [torch.cat([each[-1].mean((2, 3)) for each in side]) for side in (made, true)]
        figures = {
            "perceptual": np.mean(list(map(distance, made, true))),
            "fid": frechet(*pooled),
            "style_accuracy": accuracy(classify, made),
        }
        show(f"{count} references", {name: round(value, 3) for name, value in figures.items()})
    show("true glyphs", {"style_accuracy": round(accuracy(classify, true), 3)})


def accuracy(classify, faces) -> float:
    return float(np.mean([(classify(each) == n).float().mean() for n, each in enumerate(faces)]))


if __name__ == "__main__":
    main()
