"""Runs the shipped models: two networks, with OpenCV, and logistic regressions over what those find."""

import functools
import hashlib
import json
import math
import threading
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array

WEIGHTS = Path(__file__).parent / "weights"
MEMORY, CALIBRATION = WEIGHTS / "memory.npy", WEIGHTS / "calibration.json"

# A cv2.dnn.Net keeps its input between two calls, and the live count may run while a photo is read.
_one_at_a_time = threading.Lock()

Features = Mapping[str, float]


def answer(name: str, picture: Array, channels: int | None = None) -> Array:
    """The answer of the "cushions" or "gems" network for a BGR picture, as rows x columns x channels."""
    blob = cv2.dnn.blobFromImage(picture, 1 / 255)
    with _one_at_a_time:
        network = _network(name, picture.shape[:2])
        network.setInput(blob)
        return np.ascontiguousarray(network.forward()[0, :channels].transpose(1, 2, 0))


@functools.lru_cache(maxsize=10)
def _network(name: str, _shape: tuple[int, ...]) -> cv2.dnn.Net:
    """One for each shape of picture, since a change of shape makes OpenCV lay the whole network out again."""
    return load(WEIGHTS / f"{name}.onnx")


def load(path: Path) -> cv2.dnn.Net:
    # From bytes, because OpenCV cannot open a path with accents on Windows.
    return cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))


@functools.cache
def fingerprint() -> str:
    """Changes with the networks, whose features a profile is fitted to."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(WEIGHTS.glob("*.onnx")))).hexdigest()[:16]


def sigmoid(score: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(score / 2))


def softmax(scores: Array) -> Array:
    """Over the last axis."""
    # NumPy is slow to take a maximum or a sum along a short axis.
    weights = np.exp(np.clip(scores, -60, 60))
    return np.asarray(weights / (weights @ np.ones(scores.shape[-1], np.float32))[..., None])


@functools.cache
def calibration() -> dict[str, dict[str, float]]:
    """The weights of the logistic regressions, by model and feature. `python -m vision.training` fits them."""
    return dict(json.loads(CALIBRATION.read_bytes()))


def log_odds(model: str, features: Features) -> float:
    own = calibration()[model]
    return own["bias"] + sum(own[name] * value for name, value in features.items())


def likelihood(model: str, features: Features) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds(model, features) / 2)


def logit(chance: float, least: float = 0.005) -> float:
    """The log odds of a chance that is no nearer to 0 or 1 than `least`."""
    chance = min(max(chance, least), 1 - least)
    return math.log(chance / (1 - chance))
