"""Photograph a widget for a GIF: with no display, and at one size whatever the screen's scale."""

from __future__ import annotations

import os
import sys

from PIL import Image
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QWidget

from maze_window import application


def start_without_a_display() -> None:
    if sys.platform in ("win32", "darwin"):  # these always have a display, and need it for fonts
        application()
    else:
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # a desktop's theme would want its display
        application("-platform", "offscreen")


def photograph(widget: QWidget) -> Image.Image:
    image = QImage(widget.size(), QImage.Format.Format_RGBX8888)
    widget.render(image)
    pixels = image.constBits()
    assert pixels is not None
    size, data = (image.width(), image.height()), pixels.asstring(image.sizeInBytes())
    return Image.frombytes("RGB", size, data, "raw", "RGBX")
