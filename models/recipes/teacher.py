"""YuNet_n (Wu, Peng and Yu 2023), which labels the scenes that come without face boxes."""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import torch
from boxes import iou
from datasets import MIRRORED_LANDMARKS
from pictures import Array

STRIDES = (8, 16, 32)
LOWEST_SCORE = 0.15
SAME_FACE = 0.4
FUSED_VIEWS = ((1.0, False), (1.0, True), (1.6, False), (1.6, True))


def _groups(faces: Array) -> list[Array]:
    """The rows of each face, best first."""
    faces = faces[np.argsort(-faces[:, 0])]
    boxes = torch.from_numpy(faces[:, 1:5])
    same = (iou(boxes[:, None], boxes[None]) > SAME_FACE).numpy()
    free, groups = np.ones(len(faces), bool), []
    for index in range(len(faces)):
        if free[index]:
            groups.append(faces[same[index] & free])
            free &= ~same[index]
    return groups


class Teacher:
    """Gives a row for each face: its score, its box, and the x and y of its five landmarks."""

    def __init__(self, data: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(data / "peers/yunet_n_dynamic.onnx", options)

    def look(self, bgr: Array, scale: float = 1, mirrored: bool = False) -> Array:
        view = cv2.resize(bgr[:, ::-1] if mirrored else bgr, None, fx=scale, fy=scale)
        view = cv2.copyMakeBorder(view, 0, -view.shape[0] % 32, 0, -view.shape[1] % 32, cv2.BORDER_CONSTANT)
        outputs = self.session.run(None, {"input": cv2.dnn.blobFromImage(view)})
        rows = []
        for level, stride in enumerate(STRIDES):
            kind, presence, boxes, marks = (output[0] for output in outputs[level::3])
            scores = np.sqrt(kind * presence)
            cells = np.flatnonzero(scores > LOWEST_SCORE)
            corners = np.column_stack(np.divmod(cells, view.shape[1] // stride)[::-1])
            parts = boxes[cells, :2] + corners, np.exp(boxes[cells, 2:]), marks[cells] + np.tile(corners, 5)
            rows.append(np.hstack([scores[cells], np.hstack(parts) * stride / scale]))
        faces = np.array([group[0] for group in _groups(np.concatenate(rows))]).reshape(-1, 15)
        if mirrored:
            faces[:, [1, 5, 7, 9, 11, 13]] = bgr.shape[1] - faces[:, [1, 5, 7, 9, 11, 13]]
            faces[:, 5:] = faces[:, 5:].reshape(-1, 5, 2)[:, MIRRORED_LANDMARKS].reshape(-1, 10)
        return faces

    def fused(self, bgr: Array) -> Array:
        """Positions are means over the views. A view that misses a face gives it a score of nothing."""
        groups = _groups(np.concatenate([self.look(bgr, *view) for view in FUSED_VIEWS]))
        rows = [[g[:4, 0].sum() / len(FUSED_VIEWS), *np.average(g[:, 1:], 0, g[:, 0] ** 2)] for g in groups]
        return np.array(rows).reshape(-1, 15)
