"""Turns a trained network into the int8 layers that lib/net/ runs.

Activations are bytes with one scale a layer. Weights have 7 bits and one scale an output channel, so
that the paired products of processors without VNNI cannot saturate.
"""

from typing import Any

import torch
from network import INPUT_MEAN, INPUT_SCALE, Network
from torch import nn
from torch.nn import functional

LARGEST_WEIGHT = 63
CLIPPED_SHARE = 3e-7
DAMPING = 0.03

Node = dict[str, Any]


def _folded(conv: nn.Module, norm: nn.Module) -> tuple[torch.Tensor, torch.Tensor]:
    assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
    assert norm.running_var is not None and norm.running_mean is not None
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    return conv.weight * gain[:, None, None, None], norm.bias - norm.running_mean * gain


def _rounded(weights: torch.Tensor, windows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Rounds column by column, passing each error on to correlated inputs (Frantar et al. 2023)."""
    scales = weights.abs().amax(1).clamp(min=1e-9) / LARGEST_WEIGHT
    covariance = windows.T.cov().double()
    covariance += DAMPING * covariance.diagonal().mean() * torch.eye(len(covariance))
    spread = torch.linalg.cholesky(torch.linalg.inv(covariance), upper=True).float()
    result = weights / scales[:, None]
    for i in range(result.shape[1]):
        whole = result[:, i].round().clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        result[:, i + 1 :] -= torch.outer(result[:, i] - whole, spread[i, i + 1 :] / spread[i, i])
        result[:, i] = whole
    return result, scales


@torch.no_grad()
def quantise(net: Network, blocks: torch.Tensor, head: bool = True) -> Node:
    """`blocks` are typical inputs. Without `head`, the network ends at its last ReLU."""
    stages = [
        (*_folded(conv, norm), layer.stride, layer.padding, layer.skip)
        for layer, conv, norm in zip(net.layers, net.convs, net.norms, strict=True)
    ]
    first = stages[0][0] / INPUT_SCALE
    stages[0] = (first, stages[0][1] - INPUT_MEAN * first.sum((1, 2, 3)), *stages[0][2:])
    if head:
        assert net.head.bias is not None
        stages.append((net.head.weight, net.head.bias, 1, 0, False))

    layers = []
    exact, coded, units = [blocks], [blocks], [1.0]  # a layer's true input is about coded * unit
    for index, (weights, biases, stride, padding, skip) in enumerate(stages):
        last = index == len(stages) - 1
        wanted = functional.conv2d(exact[-1], weights, biases, stride, padding) + (exact[-2] if skip else 0)
        windows = functional.unfold(coded[-1], weights.shape[2], 1, padding, stride).transpose(1, 2).flatten(0, 1)
        whole, scales = _rounded(weights.flatten(1) * units[-1], windows[:: 1 + len(windows) // 30000])
        whole = whole.view(weights.shape)
        found = functional.conv2d(coded[-1], whole, None, stride, padding) * scales[:, None, None]
        found += coded[-2] * units[-2] if skip else 0
        biases = (wanted - found).mean((0, 2, 3))
        unit = 1.0 if last else float(wanted.flatten().topk(1 + int(CLIPPED_SHARE * wanted.numel()))[0][-1]) / 255
        layers.append(
            {
                "channels": len(whole),
                "kernel": whole.shape[2],
                "stride": stride,
                "padding": padding,
                "skip": units[-2] / unit if skip else 0,
                "relu": not (last and head),
                "weights": whole.permute(0, 2, 3, 1).to(torch.int8).numpy(),
                "scales": (scales / unit).numpy(),
                "biases": (biases / unit).numpy(),
            }
        )
        found += biases[:, None, None]
        exact, coded = [exact[-1], wanted.relu()], [coded[-1], (found / unit).round().clamp(0, 255)]
        units.append(unit)
    print(f"int8 error: {float((found - wanted).std() / wanted.std()):.2%} of the output's deviation")
    return {"layers": layers}
