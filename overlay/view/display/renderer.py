"""Draws a `Picture` with one instanced call."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from arcade import ArcadeContext
from arcade.gl import Buffer, BufferDescription, Framebuffer
from numpy.typing import NDArray
from PIL import Image
from pyglet import gl

from overlay.art.atlas import Atlas
from overlay.art.paint import Pixels
from overlay.view.composer import Picture
from overlay.view.display import shaders
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.inking import premultiplied
from overlay.view.drawing.labels import ATLAS_SIZE, TEXT_TOP
from overlay.view.drawing.quads import FLOATS, NO_QUADS
from overlay.view.field.poses import Rig, postures

_QUAD_BYTES, _RIG_BYTES = NO_QUADS.itemsize * FLOATS, Rig.DTYPE.itemsize


class Renderer:
    def __init__(self, context: ArcadeContext, key: Colour | None, art: Atlas) -> None:
        """With no `key` colour, the background is transparent."""
        self._context, self._key = context, key
        self._atlas = context.texture((max(ATLAS_SIZE[0], art.pixels.shape[1]), ATLAS_SIZE[1]))
        context.framebuffer(color_attachments=[self._atlas]).clear()
        self._patch(0, 0, art.pixels)
        square = context.buffer(data=np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32).tobytes())
        self._instances = context.buffer(reserve=_QUAD_BYTES, usage="stream")
        self._rigs = context.buffer(reserve=_RIG_BYTES, usage="stream")
        table = postures()
        self._postures = context.texture(
            (2 * table.shape[1], len(table)), dtype="f4", data=table.tobytes(), filter=(context.NEAREST,) * 2
        )
        rig_fields = ["rig_place", "rig_time", "rig_extra"]
        fields = ["corner", "across", "down", "source", "colour", "wash", "drift"]
        self._quads = context.geometry(
            [
                BufferDescription(square, "2f", ["unit"]),
                BufferDescription(self._instances, "2f 2f 2f 4f 4f 4f 2f", fields, instanced=True),
                BufferDescription(self._rigs, "4f 4f 4f", rig_fields, instanced=True),
            ],
            mode=context.TRIANGLE_STRIP,
        )
        self._whole = context.geometry(
            [BufferDescription(square, "2f", ["unit"])], mode=context.TRIANGLE_STRIP
        )
        self._painter = context.program(
            vertex_shader=shaders.RIGGED_VERTEX, fragment_shader=shaders.QUAD_FRAGMENT
        )
        self._painter["art_density"], self._painter["text_top"] = art.density, TEXT_TOP
        self._painter["postures"] = 1
        self._keyer = context.program(vertex_shader=shaders.KEY_VERTEX, fragment_shader=shaders.KEY_FRAGMENT)
        self._uploaded, self._room = NO_QUADS, 1
        self._unkeyed: Framebuffer | None = None

    def with_art(self, art: Atlas) -> "Renderer":
        return Renderer(self._context, self._key, art)

    def _patch(self, x: int, y: int, pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        self._atlas.write(premultiplied(pixels).tobytes(), viewport=(x, y, width, height))

    def _canvas(self, size: tuple[int, int]) -> Framebuffer:
        return self._context.framebuffer(color_attachments=[self._context.texture(size)])

    def upload(self, picture: Picture) -> None:
        """Hand the driver what it needs to draw this picture."""
        for patch in picture.patches:
            self._patch(*patch)
        if picture.quads is not self._uploaded:
            self._uploaded = picture.quads
            # Buffers that keep their size are the cheapest for a driver to renew.
            self._room = max(self._room, 1 << len(picture.quads).bit_length())
            _refill(self._instances, self._room, _QUAD_BYTES, [(0, picture.quads)])
            _refill(self._rigs, self._room, _RIG_BYTES, picture.rigs)

    def draw(self, picture: Picture, target: Framebuffer, size: tuple[int, int]) -> None:
        self.upload(picture)
        if self._key is None:
            self._paint(picture, target, size)
            return
        if self._unkeyed is None or self._unkeyed.size != size:
            self._unkeyed = self._canvas(size)
        self._paint(picture, self._unkeyed, size)
        self._aim(target, size, (0, 0, *size))
        self._unkeyed.color_attachments[0].use(0)
        self._keyer["key"] = self._key[:3]
        self._whole.render(self._keyer, vertices=4)

    def _aim(self, target: Framebuffer, size: tuple[int, int], area: tuple[int, int, int, int]) -> None:
        """Clear `target`, and let only `area` be drawn on: its left, bottom, width and height."""
        target.use()
        # Set directly: arcade would scale the window's own by the desktop's zoom, and these are pixels.
        gl.glViewport(0, 0, *size)
        gl.glScissor(0, 0, *size)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glScissor(*area)

    def _paint(self, picture: Picture, target: Framebuffer, size: tuple[int, int]) -> None:
        context, projection = self._context, picture.projection
        scale = projection.pixels_per_point
        top = 0 if picture.is_tall else math.ceil(projection.top * scale - 1e-6)
        bottom = round(projection.height * scale)
        self._aim(
            target,
            size,
            (projection.left_px, size[1] - bottom, round(projection.width * scale), bottom - top),
        )
        context.enable(context.BLEND)
        context.blend_func = context.ONE, context.ONE_MINUS_SRC_ALPHA
        self._postures.use(1)
        self._atlas.use(0)
        self._painter["size_px"] = size
        self._painter["pixels_per_point"] = scale
        self._painter["left_px"] = projection.left_px
        self._painter["age_s"] = picture.age_s
        self._painter["posed_ms"] = round(picture.age_s * 1000) if picture.is_running else 0
        ranges = [edge for first, rigs in picture.rigs for edge in (first, first + len(rigs))]
        self._painter["rigged"] = ranges or (0, 0, 0, 0)
        self._quads.render(self._painter, vertices=4, instances=len(picture.quads))
        # OBS's Game Capture copies the window at the swap, through whatever scissor box it finds.
        gl.glScissor(0, 0, *size)

    def photograph(self, picture: Picture, size: tuple[int, int]) -> Image.Image:
        """With straight alpha. It is drawn off screen, so a covered window does not spoil it."""
        canvas = self._canvas(size)
        self.draw(picture, canvas, size)
        image = Image.frombytes("RGBa", size, canvas.read(components=4))
        return image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def _refill(buffer: Buffer, room: int, row_bytes: int, parts: Sequence[tuple[int, NDArray[Any]]]) -> None:
    """Each part is its first row in the buffer, and its rows."""
    # This leaves it bound. arcade's own `write` would make a new ctypes class for every length.
    buffer.orphan(size=room * row_bytes)
    for first, rows in parts:
        if len(rows):
            whole = np.ascontiguousarray(rows)
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, first * row_bytes, whole.nbytes, whole.ctypes.data)
