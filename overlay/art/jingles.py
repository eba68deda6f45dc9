"""The game's sounds, made from a few notes each."""

import io
import wave
from typing import NamedTuple

import numpy as np

RATE = 22050


class Jingle(NamedTuple):
    notes: tuple[int, ...]  # semitones from the A above middle C
    note_ms: int
    volume: float
    rest_s: float  # it does not sound again sooner than this
    noise: float = 0  # the share that is hiss
    slide: float = 0  # octaves that each note bends by


JINGLES = {
    "hit": Jingle((-22,), 70, 0.1, 0.25, noise=0.6, slide=-1),
    "crit": Jingle((-10,), 130, 0.16, 0.6, noise=0.4, slide=-1.5),
    "heal": Jingle((7, 12), 70, 0.07, 1.5),
    "deposit": Jingle((-2, 5), 50, 0.08, 1.0),
    "loot": Jingle((10, 14, 17, 22), 60, 0.14, 2.0),
    "level": Jingle((3, 7, 10, 15), 90, 0.16, 2.0),
    "spotlight": Jingle((12,), 220, 0.1, 2.0, slide=0.6),
    "horn": Jingle((-14, -14, -7), 230, 0.22, 2.0),
    "victory": Jingle((-2, 2, 5, 10, 5, 10), 130, 0.2, 2.0),
    "defeat": Jingle((-7, -9, -12, -19), 260, 0.2, 2.0, slide=-0.04),
}


def wav(jingle: Jingle) -> bytes:
    through = np.linspace(0, 1, RATE * jingle.note_ms // 1000)
    hertz = 440 * 2 ** (np.array(jingle.notes)[:, None] / 12 + jingle.slide * through)
    phase = 2 * np.pi * np.cumsum(hertz, axis=1) / RATE
    tone = np.tanh(2.5 * np.sin(phase))
    hiss = np.random.default_rng(0).uniform(-1, 1, tone.shape)
    # Each note starts and ends at zero, or it would click.
    loudness = np.minimum(through * 25, 1) * (1 - through) * jingle.volume
    samples = (tone * (1 - jingle.noise) + hiss * jingle.noise) * loudness
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((samples * 32767).astype("<i2").tobytes())
    return file.getvalue()
