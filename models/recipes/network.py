"""The one kind of network that lib/net/ runs: a chain of convolutions with short skips."""

from dataclasses import dataclass

import torch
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
    skip: bool = False  # adds the input of the layer before, ahead of the ReLU


def residual(channels: int) -> list[Layer]:
    return [Layer(channels), Layer(channels, skip=True)]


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
        inputs = [INPUT_CHANNELS] + [layer.channels for layer in layers]
        self.convs = nn.ModuleList(
            nn.Conv2d(inputs[i], layer.channels, layer.kernel, layer.stride, layer.padding if i else 0, bias=False)
            for i, layer in enumerate(layers)
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(layer.channels, momentum=0.03) for layer in layers)
        for layer, norm in zip(layers, self.norms, strict=True):
            if layer.skip and isinstance(norm, nn.BatchNorm2d):
                nn.init.constant_(norm.weight, 0.3)
        self.head = nn.Conv2d(inputs[-1], outputs, 1)
        nn.init.normal_(self.head.weight, std=0.01)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, blocks: torch.Tensor) -> torch.Tensor:
        # Padding comes before centring because the int8 path pads its raw bytes with zero.
        x = functional.pad(blocks, [self.layers[0].padding] * 4).sub_(INPUT_MEAN).div_(INPUT_SCALE)
        before = x
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            for layer, conv, norm in zip(self.layers, self.convs, self.norms, strict=True):
                y = norm(_whole(conv, x) if layer.kernel == x.shape[2] and not layer.padding else conv(x))
                before, x = x, torch.relu_(y + before if layer.skip else y)
        result: torch.Tensor = self.head(functional.dropout(x.float(), self.dropout, self.training))
        return result
