"""Turns a trained network into the int8 layers that lib/infer/ runs, and back.

Activations are bytes with one scale a layer. Weights have 7 bits and one scale an output channel, so
that the paired products of processors without VNNI cannot saturate.
"""

from typing import Any

import torch
from network import INPUT_MEAN, INPUT_SCALE, Layer, Network, spread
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
    passed = torch.linalg.cholesky(torch.linalg.inv(covariance), upper=True).float()
    result = weights / scales[:, None]
    for i in range(result.shape[1]):
        whole = result[:, i].round().clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        result[:, i + 1 :] -= torch.outer(result[:, i] - whole, passed[i, i + 1 :] / passed[i, i])
        result[:, i] = whole
    return result, scales


@torch.no_grad()
def quantise(net: Network, blocks: torch.Tensor, head: bool = True) -> Node:
    """`blocks` are typical inputs. Without `head`, the network ends at its last ReLU."""
    stages = [(*_folded(conv, norm), layer) for layer, conv, norm in zip(net.layers, net.convs, net.norms, strict=True)]
    first = stages[0][0] / INPUT_SCALE
    stages[0] = (first, stages[0][1] - INPUT_MEAN * first.sum((1, 2, 3)), stages[0][2])
    if head:
        assert net.head.bias is not None
        stages.append((net.head.weight, net.head.bias, Layer(net.head.out_channels, 1, padding=0)))

    layers = []
    exact, coded, units = [blocks.float()], [blocks.float()], [1.0]  # a map is about coded * unit
    for index, (weights, biases, layer) in enumerate(stages):
        last, source, skip = index == len(stages) - 1, -layer.source, -layer.skip
        wanted = functional.conv2d(exact[source], weights, biases, layer.stride, layer.padding)
        wanted += exact[skip] if skip else 0
        windows = functional.unfold(coded[source], layer.kernel, 1, layer.padding, layer.stride)
        windows = windows.transpose(1, 2).flatten(0, 1)
        whole, scales = _rounded(weights.flatten(1) * units[source], windows[:: 1 + len(windows) // 30000])
        whole = whole.view(weights.shape)
        found = functional.conv2d(coded[source], whole, None, layer.stride, layer.padding) * scales[:, None, None]
        found += coded[skip] * units[skip] if skip else 0
        biases = (wanted - found).mean((0, 2, 3))
        unit = 1.0 if last else float(wanted.flatten().topk(1 + int(CLIPPED_SHARE * wanted.numel()))[0][-1]) / 255
        layers.append(
            {
                "channels": layer.channels,
                "kernel": layer.kernel,
                "stride": layer.stride,
                "padding": layer.padding,
                "source": layer.source,
                **({"skip": units[skip] / unit, "addend": layer.skip} if skip else {"skip": 0}),
                "spread": layer.spread,
                "relu": not (last and head),
                "weights": whole.permute(0, 2, 3, 1).to(torch.int8).numpy(),
                "scales": (scales / unit).numpy(),
                "biases": (biases / unit).numpy(),
            }
        )
        found += biases[:, None, None]
        for maps, values in (exact, wanted.relu()), (coded, (found / unit).round().clamp(0, 255)):
            maps.append(spread(values) if layer.spread else values)
        units.append(unit)
    print(f"int8 error: {float((found - wanted).std() / wanted.std()):.2%} of the output's deviation")
    return {"layers": layers}


@torch.no_grad()
def restore(net: Network, node: Node, blocks: torch.Tensor, keep_scale: bool = False) -> Network:
    """Makes `net` compute what the int8 network `node` of its shape does, so that training can go on from a model.

    `blocks` are typical inputs, on which the batch norms are measured. With `keep_scale`, the last ReLU gives the
    very numbers that `node` does.
    """

    def real(stored: Node, like: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        whole = torch.tensor(stored["weights"]).reshape(like.permute(0, 2, 3, 1).shape).permute(0, 3, 1, 2)
        return whole * torch.tensor(stored["scales"])[:, None, None, None], torch.tensor(stored["biases"])

    maps, units = [blocks.float()], [INPUT_SCALE]  # a map's bytes are its unit times what `net` has there
    for stored, layer, conv, norm in zip(node["layers"], net.layers, net.convs, net.norms, strict=False):
        assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        weights, biases = real(stored, conv.weight)
        sums = functional.conv2d(maps[-layer.source], weights, biases, layer.stride, layer.padding)
        result = (sums + stored["skip"] * maps[-layer.skip] if layer.skip else sums).relu()
        unit = stored["skip"] * units[-layer.skip] if layer.skip else 2 * float(result.square().mean().sqrt())
        unit = 1 if keep_scale and layer is net.layers[-1] else unit
        offset = biases + (INPUT_MEAN * weights.sum((1, 2, 3)) if len(maps) == 1 else 0)
        lengths = weights.flatten(1).norm(dim=1).clamp(min=1e-12)
        gain = lengths * units[-layer.source]  # from the output of unit-length kernels to bytes
        mean, variance = sums.mean((0, 2, 3)), sums.var((0, 2, 3)) / gain**2
        conv.weight.copy_(weights / lengths[:, None, None, None])
        state = {"running_mean": (mean - offset) / gain, "running_var": variance, "bias": mean / unit}
        norm.load_state_dict(state | {"weight": gain * (variance + norm.eps).sqrt() / unit}, strict=False)
        maps.append(spread(result) if layer.spread else result)
        units.append(unit)
    if len(node["layers"]) > len(net.layers):
        weights, biases = real(node["layers"][-1], net.head.weight)
        net.head.load_state_dict({"weight": weights * units[-1], "bias": biases})
    return net.eval()
