"""The one kind of network that lib/infer/ runs: convolutions, with skips between them."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from pictures import Array
from torch import nn
from torch.nn import functional

INPUT_CHANNELS = 24
INPUT_MEAN = 128.0
INPUT_SCALE = 48.0
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True)
class Layer:
    channels: int
    kernel: int = 3
    stride: int = 1
    padding: int = 1
    source: int = 1  # reads the output of the layer this many back
    skip: int = 0  # adds the output of the layer this many back, ahead of the ReLU
    spread: bool = False  # deals each position's channels out over 2x2 positions

    @property
    def outputs(self) -> int:
        return self.channels // 4 if self.spread else self.channels


def spread(x: torch.Tensor) -> torch.Tensor:
    """Depth to space: the quarters of the channels go to the top left, top right, bottom left and bottom right."""
    count, channels, rows, columns = x.shape
    quarters = x.permute(0, 2, 3, 1).reshape(count, rows, columns, 2, channels // 2).transpose(2, 3)
    return quarters.reshape(count, 2 * rows, 2 * columns, channels // 4).permute(0, 3, 1, 2)


def pack(patches: list[Array]) -> torch.Tensor:
    """Blocks of 4x4 pixels as 24 channels, 0 to 255: 16 of luma, 4 of Cb, 4 of Cr."""
    stack = np.concatenate(patches)
    rows, columns = stack.shape[0] // 4, stack.shape[1] // 4
    half = cv2.resize(stack, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    blocks = np.empty((rows, columns, 24), np.uint8)
    # A block's row of samples moves as one wide number.
    blocks.view(np.uint32)[..., :4] = cv2.extractChannel(stack, 0).view(np.uint32).reshape(rows, 4, -1).swapaxes(1, 2)
    for plane in (1, 2):
        pairs = cv2.extractChannel(half, plane).view(np.uint16).reshape(rows, 2, -1).swapaxes(1, 2)
        blocks.view(np.uint16)[..., 6 + 2 * plane : 8 + 2 * plane] = pairs
    return torch.from_numpy(blocks.reshape(len(patches), -1, columns, 24)).permute(0, 3, 1, 2)


def residual(channels: int) -> list[Layer]:
    return [Layer(channels), Layer(channels, skip=2)]


def dense(channels: int, kernel: int) -> Layer:
    return Layer(channels, kernel, padding=0)


def _whole(conv: nn.Module, x: torch.Tensor) -> torch.Tensor:
    """A kernel as large as its input. As a matrix product it trains ten times faster."""
    assert isinstance(conv, nn.Conv2d)
    rows, kernels = (t.permute(0, 2, 3, 1).flatten(1) for t in (x, conv.weight))
    return functional.linear(rows, kernels)[..., None, None]


class Network(nn.Module):
    """Convolution, batch norm and ReLU per layer, then a linear 1x1 head."""

    def __init__(self, layers: list[Layer], outputs: int, dropout: float = 0) -> None:
        super().__init__()
        self.layers = layers
        self.dropout = dropout
        inputs = [INPUT_CHANNELS] + [layer.outputs for layer in layers]
        self.convs = nn.ModuleList(
            nn.Conv2d(
                inputs[i + 1 - layer.source],
                layer.channels,
                layer.kernel,
                layer.stride,
                layer.padding if i else 0,
                bias=False,
            )
            for i, layer in enumerate(layers)
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(layer.channels, momentum=0.03) for layer in layers)
        for layer, norm in zip(layers, self.norms, strict=True):
            if layer.skip == 2 and isinstance(norm, nn.BatchNorm2d):
                nn.init.constant_(norm.weight, 0.3)
        self.head = nn.Conv2d(inputs[-1], outputs, 1)
        nn.init.normal_(self.head.weight, std=0.01)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def features(self, blocks: torch.Tensor) -> torch.Tensor:
        # Padding comes before centring because the int8 path pads its raw bytes with zero.
        maps = [functional.pad(blocks.float(), [self.layers[0].padding] * 4).sub_(INPUT_MEAN).div_(INPUT_SCALE)]
        with torch.autocast(blocks.device.type, torch.bfloat16, enabled=blocks.is_cuda or HAS_BFLOAT16):
            for layer, conv, norm in zip(self.layers, self.convs, self.norms, strict=True):
                x = maps[-layer.source]
                y = norm(_whole(conv, x) if layer.kernel == x.shape[2] > 1 and not layer.padding else conv(x))
                y = torch.relu_(y.add_(maps[-layer.skip]) if layer.skip else y)
                maps.append(spread(y) if layer.spread else y)
        return maps[-1].float()

    def forward(self, blocks: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = self.head(functional.dropout(self.features(blocks), self.dropout, self.training))
        return result
