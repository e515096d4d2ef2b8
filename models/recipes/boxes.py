"""Boxes as rows of centre x, centre y, width and height."""

import torch


def iou(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """Intersection over union, broadcast over the leading dimensions."""
    low = torch.maximum(a[..., :2] - a[..., 2:] / 2, b[..., :2] - b[..., 2:] / 2)
    high = torch.minimum(a[..., :2] + a[..., 2:] / 2, b[..., :2] + b[..., 2:] / 2)
    shared = (high - low).clamp(min=0).prod(-1)
    return shared / (a[..., 2:].prod(-1) + b[..., 2:].prod(-1) - shared)


def decode(offsets: torch.Tensor, centres: torch.Tensor, unit: float) -> torch.Tensor:
    """Network outputs (x and y shift, log width, log height, in `unit` pixels) as boxes."""
    return torch.cat([centres + offsets[..., :2] * unit, offsets[..., 2:].clamp(-3, 3).exp() * unit], -1)


def box_loss(found: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    shift = ((found[:, :2] - truth[:, :2]).abs() / truth[:, 3:]).sum(1)
    return 1 - iou(found, truth) + shift / 2
