"""ResNet-18 (He et al. 2016) with ImageNet's weights (Wightman et al. 2021), recast in the layers of network.py.

Those have no pooling, so three layers learn to imitate the stem and the first stage. The next two stages are copied.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import timm
import torch
from fit import DEVICE, Batch, Losses, fit
from network import Layer, Network, pack, residual
from pictures import Array
from torch.nn import functional

NAME = "timm/resnet18.a1_in1k"
STEM = [Layer(64), *residual(64)]
IMITATION_STEPS = 750
SHORTCUT_MARGIN = 2.0  # in deviations: how far above zero a shortcut is lifted, to get it through its ReLU


def _stage(channels: int) -> list[Layer]:
    shortcut = Layer(channels, 1, stride=2, padding=0, source=2)
    return [Layer(channels, stride=2), shortcut, Layer(channels, source=2, skip=1), *residual(channels)]


LAYERS = [*STEM, *_stage(128), *_stage(256), Layer(256, stride=2)]


def _imitated_stem(source: Any, draw: Callable[[], list[Array]], checkpoint: Path) -> Network:
    mean, deviation = (255 * np.array(source.pretrained_cfg[name], np.float32) for name in ("mean", "std"))

    def batch() -> Batch:
        patches = draw()
        rgb = np.stack([cv2.cvtColor(patch[..., [0, 2, 1]], cv2.COLOR_YCrCb2RGB) for patch in patches])
        # ResNet's first position is centred on the first pixel, and ours on the first block.
        return pack(patches), torch.from_numpy((rgb[:, 2:, 2:] - mean) / deviation).permute(0, 3, 1, 2)

    def losses(net: Network, blocks: torch.Tensor, rgb: torch.Tensor) -> Losses:
        with torch.no_grad():
            wanted = source.layer1(source.maxpool(source.act1(source.bn1(source.conv1(rgb)))))
        scale = wanted.std((0, 2, 3), keepdim=True) + 0.1 * wanted.std()
        return {"stem": functional.mse_loss(net.features(blocks) / scale, wanted / scale)}

    stem = Network(STEM, 1)
    fit(stem, batch, losses, IMITATION_STEPS, checkpoint, 3)
    return stem


@torch.no_grad()
def _copy(net: Network, index: int, conv: Any, norm: Any) -> None:
    """The kernels get unit length, which fit.py's rates assume."""
    count = net.layers[index].channels
    lengths = conv.weight[:count].flatten(1).norm(dim=1).clamp(min=1e-12)
    variance = norm.running_var[:count]
    net.convs[index].load_state_dict({"weight": conv.weight[:count] / lengths[:, None, None, None]})
    state = {
        "running_mean": norm.running_mean[:count] / lengths,
        "running_var": variance / lengths**2,
        "weight": norm.weight[:count] * (variance / (variance + norm.eps)).sqrt(),
        "bias": norm.bias[:count],
    }
    net.norms[index].load_state_dict(state, strict=False)


def start_from_resnet(net: Network, draw: Callable[[], list[Array]], checkpoint: Path) -> None:
    """Fills the first layers of `net`, which must be `LAYERS`. `draw` gives a few typical patches."""
    source: Any = timm.create_model(f"hf_hub:{NAME}", pretrained=True).eval().to(DEVICE)
    stem = _imitated_stem(source, draw, checkpoint).state_dict()
    net.load_state_dict({name: value for name, value in stem.items() if not name.startswith("head")}, strict=False)
    index = len(STEM)
    for first, second in source.layer2, source.layer3:
        pairs = [(first.conv1, first.bn1), first.downsample, (first.conv2, first.bn2)]
        for offset, pair in enumerate([*pairs, (second.conv1, second.bn1), (second.conv2, second.bn2)]):
            _copy(net, index + offset, *pair)
        shortcut, merged = net.norms[index + 1].state_dict(), net.norms[index + 2].state_dict()
        lift = (SHORTCUT_MARGIN * shortcut["weight"].abs() - shortcut["bias"]).clamp(min=0)
        shortcut["bias"] += lift
        merged["bias"] -= lift
        index += 5
    _copy(net, index, source.layer4[0].conv1, source.layer4[0].bn1)
