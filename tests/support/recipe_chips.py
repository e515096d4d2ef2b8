"""Writes the luma of the chip that the training recipes cut. Usage: recipe_chips.py PICTURE SPAN SIZE X Y X Y ..."""

import sys
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "models/recipes"))

from chips import chip_view  # noqa: E402
from pictures import Picture, normalise, read_yuv  # noqa: E402

path, span, size, *points = sys.argv[1:]
view = chip_view(np.array(points, float).reshape(5, 2), float(span), int(size))
sys.stdout.buffer.write(normalise(Picture(read_yuv(Path(path))).cut(view, int(size)))[..., 0].tobytes())
