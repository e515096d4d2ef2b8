"""The training loop: Muon on the convolutions, AdamW on the rest, with checkpoints to resume from."""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from network import HAS_BFLOAT16, Network

CHECKPOINT_STEPS = 250
MUON_RATE = 0.006
MUON_DECAY = 0.05
MOMENTUM = 0.9
ADAM_RATE = 0.002

Losses = dict[str, torch.Tensor]


def arguments(description: str | None, steps: int = 0) -> argparse.Namespace:
    """Parses the options that all recipes share, and keeps the process to one core."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of unpacked data sets")
    parser.add_argument("work", type=Path, help="the folder for checkpoints")
    if steps:
        parser.add_argument("--steps", type=int, default=steps, help="the length of the second round")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(0)
    seed(0)
    return args


def seed(value: int) -> None:
    random.seed(value)
    np.random.seed(value)
    torch.manual_seed(value)


def _orthogonalised(update: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps that push every singular value towards 1 (Jordan et al. 2024)."""
    x = update.permute(0, 2, 3, 1).flatten(1)
    x = (x / (x.norm() + 1e-12)).to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.float().view(update.permute(0, 2, 3, 1).shape).permute(0, 3, 1, 2)


def load(net: Network, checkpoint: Path) -> Network:
    """Takes a checkpoint's weights. A wider `net` starts with them in its first channels, and with the rest quiet."""
    saved = torch.load(checkpoint)["net"]
    for name, tensor in net.state_dict().items():
        known = tuple(slice(size) for size in saved[name].shape)
        if tensor.dim() == 4:
            tensor[known[0]] *= 0.1
        tensor[known] = saved[name]
    return net.eval()


def fit(net: Network, loss_of_batch: Callable[[], Losses], steps: int, checkpoint: Path) -> None:
    """Minimises the sum of the named losses, carrying on from `checkpoint` if it exists."""
    kernels, others = list(net.convs.parameters()), [*net.norms.parameters(), *net.head.parameters()]
    velocities = [torch.zeros_like(kernel) for kernel in kernels]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        net.load_state_dict(state["net"])
        adam.load_state_dict(state["adam"])
        velocities, done = state["velocities"], state["step"]
    net.train()
    for first in range(done, steps, CHECKPOINT_STEPS):
        seed(first)
        started, last = time.monotonic(), min(first + CHECKPOINT_STEPS, steps)
        means: dict[str, float] = {}
        for step in range(first, last):
            pace = min((step + 1) / 100, 1 - step / steps)
            losses = loss_of_batch()
            net.zero_grad()
            torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
            adam.param_groups[0]["lr"] = ADAM_RATE * pace
            adam.step()
            with torch.no_grad():
                for kernel, velocity in zip(kernels, velocities, strict=True):
                    assert kernel.grad is not None
                    velocity.mul_(MOMENTUM).add_(kernel.grad)
                    update = _orthogonalised(kernel.grad.add(velocity, alpha=MOMENTUM))
                    kernel.mul_(1 - MUON_RATE * pace * MUON_DECAY).sub_(update, alpha=MUON_RATE * pace)
            for name, loss in losses.items():
                means[name] = means.get(name, 0) + loss.item() / (last - first)
        partial = checkpoint.with_suffix(".part")
        torch.save(
            {"net": net.state_dict(), "adam": adam.state_dict(), "velocities": velocities, "step": last}, partial
        )
        partial.replace(checkpoint)
        report = " ".join(f"{name} {value:.4f}" for name, value in means.items())
        print(f"step {last}/{steps} {report} ({time.monotonic() - started:.0f} s)", flush=True)
    net.eval()
