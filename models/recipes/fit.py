"""The training loop: Muon on the convolutions, AdamW on the rest, with checkpoints to resume from."""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from network import HAS_BFLOAT16, Network
from torch.utils.data import DataLoader, IterableDataset

CHECKPOINT_STEPS = 250
MUON_RATE = 0.006
MUON_DECAY = 0.05
MOMENTUM = 0.9
ADAM_RATE = 0.002
WARMING_STEPS = 100
COOLING_SHARE = 0.7  # of the steps, over which the rate falls to nothing
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Batch = tuple[torch.Tensor, ...]
Losses = dict[str, torch.Tensor]


def parser(description: str | None, steps: int = 0) -> argparse.ArgumentParser:
    """The options that all recipes share."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the folder of unpacked data sets")
    options.add_argument("work", type=Path, help="the folder for checkpoints")
    if steps:
        options.add_argument("--steps", type=int, default=steps, help="the length of the last round")
    return options


def start(options: argparse.ArgumentParser) -> argparse.Namespace:
    """Parses the command line, and keeps the process to one core."""
    args = options.parse_args()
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
    x = (x / (x.norm() + 1e-12)).to(torch.bfloat16 if x.is_cuda or HAS_BFLOAT16 else torch.float32)
    tall = x.shape[0] > x.shape[1]
    x = x.T if tall else x
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.T if tall else x).float().reshape(update.permute(0, 2, 3, 1).shape).permute(0, 3, 1, 2)


def load(net: Network, checkpoint: Path) -> Network:
    net.load_state_dict(torch.load(checkpoint, "cpu")["net"])
    return net.eval()


class _Batches(IterableDataset[Batch]):
    def __init__(self, draw: Callable[[], Batch]) -> None:
        self.draw = draw

    def __iter__(self) -> Iterator[Batch]:
        while True:
            yield self.draw()


def fit(
    net: Network,
    draw: Callable[[], Batch],
    loss_of: Callable[..., Losses],
    steps: int,
    checkpoint: Path,
    rate: float = 1,
) -> None:
    """Minimises the sum of `loss_of(net, *draw())`, carrying on from `checkpoint` if it exists.

    With CUDA, every core draws batches. Those processes are forked anew at each checkpoint, so `draw` then sees
    what `loss_of` has noted.
    """
    workers = len(os.sched_getaffinity(0)) if DEVICE.type == "cuda" else 0
    batches = DataLoader(_Batches(draw), batch_size=None, num_workers=workers)
    net.to(DEVICE)
    kernels, others = list(net.convs.parameters()), [*net.norms.parameters(), *net.head.parameters()]
    velocities = [torch.zeros_like(kernel) for kernel in kernels]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, DEVICE)
        net.load_state_dict(state["net"])
        adam.load_state_dict(state["adam"])
        velocities, done = state["velocities"], state["step"]
    net.train()
    for first in range(done, steps, CHECKPOINT_STEPS):
        seed(first)
        started, last = time.monotonic(), min(first + CHECKPOINT_STEPS, steps)
        means: dict[str, float] = {}
        for step, batch in zip(range(first, last), batches, strict=False):
            pace = rate * min((step + 1) / WARMING_STEPS, 1, (1 - step / steps) / COOLING_SHARE)
            losses = loss_of(net, *(tensor.to(DEVICE) for tensor in batch))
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
    net.cpu().eval()
