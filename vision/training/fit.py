"""The two networks, and how one is trained and written as ONNX.

Both take BGR from 0 to 1 with sides that 32 divides, and use only what OpenCV 4.12 runs.
"""

import copy
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision import layers
from vision.arrays import Array
from vision.training import batches, shards
from vision.training.real import Album


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(cells: Tensor) -> Tensor:
    return functional.interpolate(cells, scale_factor=2.0, mode="nearest")


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = _conv(width, width)

    def forward(self, cells: Tensor) -> Tensor:
        return cells + self.change(cells)


class GemCounter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.to_4 = nn.Sequential(_conv(3, 16, 2), _conv(16, 32, 2), _Residual(32))
        self.to_8 = nn.Sequential(_conv(32, 56, 2), _Residual(56), _Residual(56))
        self.to_16 = nn.Sequential(_conv(56, 72, 2), _Residual(72), _conv(72, 56, size=1))
        self.at_8 = nn.Sequential(_Residual(56), _conv(56, 32, size=1))
        self.at_4 = nn.Sequential(_conv(32, 32), _conv(32, 48, size=1))
        self.head = nn.Conv2d(48, layers.COUNTER_CHANNELS, 1)
        with torch.no_grad():
            self.head.bias[[layers.COVERED, layers.GEM, layers.HEAP, layers.PIECE]] = -3.0

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.to_4(picture - 0.4)
        middle = self.to_8(fine)
        middle = self.at_8(middle + _doubled(self.to_16(middle)))
        features = self.at_4(fine + _doubled(middle))
        return self.head(features) if self.training else torch.cat([self.head(features), features, fine], 1)


class CushionFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.to_4 = nn.Sequential(nn.Conv2d(3, 32, 6, 4, 1, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True))
        self.to_8 = nn.Sequential(_conv(32, 48, 2), _Residual(48))
        self.to_16 = nn.Sequential(_conv(48, 80, 2), _Residual(80), _Residual(80))
        self.to_32 = nn.Sequential(_conv(80, 112, 2), _Residual(112), _Residual(112))
        # The whole scene has a say: black and white are told apart against it, and so is a chequered tablecloth.
        self.scene = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(112, 112, 1), nn.Sigmoid())
        self.at_32 = nn.Sequential(_Residual(112), _conv(112, 80, size=1))
        self.at_16 = nn.Sequential(_Residual(80), _conv(80, 48, size=1))
        self.at_8 = nn.Sequential(_Residual(48), _conv(48, 16, size=1))
        self.across = _conv(32, 16, size=1)
        self.at_4 = _conv(16, 16)
        self.head = nn.Conv2d(16, layers.FINDER_CHANNELS, 1)

    def forward(self, picture: Tensor) -> Tensor:
        by_4 = self.to_4(picture - 0.4)
        by_8 = self.to_8(by_4)
        by_16 = self.to_16(by_8)
        by_32 = self.to_32(by_16)
        cells = self.at_32(by_32 * self.scene(by_32))
        cells = self.at_16(by_16 + _doubled(cells))
        middle = self.at_8(by_8 + _doubled(cells))
        features = self.at_4(self.across(by_4) + _doubled(middle))
        if self.training:
            return self.head(features)
        return torch.cat([self.head(features), features, _doubled(torch.cat([middle, _doubled(cells)], 1))], 1)


_SAVE_EVERY = 500
_FILTER_LENGTH = 1.6  # what Muon's steps and their decay settle at
# Twice as fast where the processor has it, and far slower where it has not.
_NUMBERS = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


@dataclass(frozen=True)
class Recipe:
    net: str
    shards: int
    batch: int
    steps: int
    rate: float


def _chance_loss(answer: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(answer, wanted, reduction="none")


def _losses(net: str, answer: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    """Both tensors have channels last."""
    cloth = -(answer[..., layers.CLOTH].log_softmax(-1) * wanted[..., batches.CLOTH]).sum(-1)
    covered = wanted[..., batches.COVERED]
    # What lies beside a cushion covers nothing.
    cover = (_chance_loss(answer[..., layers.COVERED], covered) * (1.5 - 1.45 * wanted[..., 0])).mean()
    if net == "cushions":
        core = _chance_loss(answer[..., layers.CORE], wanted[..., batches.CORE])
        # Plain table is soon learnt; the weight goes to the cells that are still wrong.
        seen = (1 - 0.7 * covered) * (
            0.5 + 2 * (answer[..., layers.CLOTH].detach().softmax(-1)[..., 0] - wanted[..., 0]).abs()
        )
        return {"cloth": (cloth * seen).mean(), "core": 1.5 * (core * seen).mean(), "cover": 0.7 * cover}

    def mean(loss: Tensor, channel: int) -> Tensor:
        return (loss * wanted[..., channel]).sum() / (wanted[..., channel].sum() + 1)

    gem, is_gem, heap = answer[..., layers.GEM], wanted[..., batches.GEM], wanted[..., batches.HEAP]
    # Cells that are already right count for less, so that the rare hard ones are not drowned.
    hard = 0.15 + (gem.detach().sigmoid() - is_gem).abs()
    kind = -(answer[..., layers.KIND].log_softmax(-1) * wanted[..., batches.KIND]).sum(-1)
    offset = (answer[..., layers.OFFSET] - wanted[..., batches.OFFSET]).abs().sum(-1)
    radius = (answer[..., layers.LOG_RADIUS] - wanted[..., batches.LOG_RADIUS]).abs()
    return {
        "gem": 30 * mean(_chance_loss(gem, is_gem) * hard, batches.GEM_WEIGHT),
        "piece": 2 * mean(_chance_loss(answer[..., layers.PIECE], wanted[..., batches.PIECE]), batches.GEM_WEIGHT),
        "kind": 1.5 * mean(kind, batches.NEAR),
        "offset": 0.5 * mean(offset, batches.NEAR),
        "radius": 0.5 * mean(radius, batches.NEAR),
        "cloth": 0.35 * (cloth * (1 - covered)).mean(),
        "cover": 0.7 * cover,
        "heap": 1.5 * (_chance_loss(answer[..., layers.HEAP], heap) * (1 + 2 * heap)).mean(),
    }


def _muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon: steps along the orthogonalised momentum. PyTorch's own takes no convolutions, and is slow on a CPU."""
    momentum.lerp_(weight.grad, 0.07)
    step = weight.grad.lerp(momentum, 0.93).reshape(len(weight), -1)
    step = (step / (step.norm() + 1e-9)).to(_NUMBERS)
    for _ in range(5):
        square = step @ step.T
        step = 3.4445 * step + (-4.775 * square + 2.0315 * square @ square) @ step
    weight.data.mul_(1 - rate * 0.03).sub_(step.reshape(weight.shape), alpha=rate)


def _answer(model: nn.Module, pictures: Array) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == _NUMBERS):
        return model(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255).permute(0, 2, 3, 1).float()


def _take_weights(model: nn.Module, path: Path, pictures: Array) -> None:
    """From an exported network, whose norms were folded into its convolutions: they are measured again on pictures."""
    graph = onnx.load(path).graph
    stored = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    folded = iter([[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"])
    biases = []

    def convolution(module: nn.Module, _: object) -> None:
        weight, bias = next(folded)
        module.weight.copy_(weight)
        biases.append((module.weight, bias if module.bias is None else module.bias.copy_(bias)))

    def norm(module: nn.Module, inputs: tuple[Tensor]) -> None:
        weight, bias = biases[-1]
        module.weight.copy_((inputs[0].var((0, 2, 3)) + module.eps).sqrt())
        module.bias.copy_(inputs[0].mean((0, 2, 3)) + bias)
        weight.mul_(_FILTER_LENGTH / (weight.flatten(1).norm(dim=1)[:, None, None, None] + 1e-6))

    hooks = {nn.Conv2d: convolution, nn.BatchNorm2d: norm}
    handles = [one.register_forward_pre_hook(hooks[type(one)]) for one in model.modules() if type(one) in hooks]
    with torch.no_grad():
        model(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255)
    for handle in handles:
        handle.remove()


def fit(
    recipe: Recipe, album: Album, examples: list[shards.Example], seed: int, checkpoint: Path, start: Path | None
) -> nn.Module:
    """Goes on from the checkpoint if there is one, to the same weights as an unbroken run; else from `start`."""
    net, steps = recipe.net, recipe.steps
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    model = (GemCounter() if net == "gems" else CushionFinder()).to(memory_format=torch.channels_last)
    momenta = {w: torch.zeros_like(w) for w in model.parameters() if w.ndim == 4 and len(w) >= 16 and w.shape[1] > 3}
    adam = torch.optim.AdamW([w for w in model.parameters() if w not in momenta], betas=(0.9, 0.98), weight_decay=0)
    done = 0
    if checkpoint.exists():
        done, model_state, adam_state, saved_momenta = torch.load(checkpoint)
        model.load_state_dict(model_state)
        adam.load_state_dict(adam_state)
        momenta = dict(zip(momenta, saved_momenta, strict=True))
    elif start:
        _take_weights(model, start, batches.batch(np.random.default_rng(seed), album, examples, net, 96)[0])
    sums: dict[str, float] = {}
    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng([seed, step])
        pace = recipe.rate * min(step / 60, 1, 0.01 + 1.4 * (1 - step / steps))
        pictures, wanted = batches.batch(rng, album, examples, net, recipe.batch)
        losses = _losses(net, _answer(model, pictures), torch.from_numpy(wanted))
        model.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        adam.param_groups[0]["lr"] = pace * 0.4
        adam.step()
        for weight, momentum in momenta.items():
            _muon_step(weight, momentum, pace)
        sums = {name: sums.get(name, 0) + loss.item() / _SAVE_EVERY for name, loss in losses.items()}
        if step % _SAVE_EVERY == 0:
            unfinished = checkpoint.with_suffix(".part")
            torch.save((step, model.state_dict(), adam.state_dict(), list(momenta.values())), unfinished)
            unfinished.replace(checkpoint)
            means = (f"{name} {mean:.4f}" for name, mean in sums.items())
            print(f"{net} {step}/{steps} {time.process_time():.0f} s", *means, flush=True)
            sums = {}
    return model


def export(model: nn.Module, path: Path) -> None:
    # With a fixed shape, since OpenCV 4.12 cannot load the free one. Both it and 5 take other sizes all the same.
    torch.onnx.export(
        copy.deepcopy(model).eval().to(memory_format=torch.contiguous_format),
        (torch.zeros(1, 3, 192, 192),),
        path,
        opset_version=13,
        dynamo=False,
        input_names=["picture"],
        output_names=["answer"],
    )
