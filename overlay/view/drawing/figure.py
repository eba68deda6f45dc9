"""One unit as a picture shows it. The view's kernels read these."""

from overlay.compiled.records import Record, several


class Figure(Record):
    # As in `Frame`.
    id: int = 0
    look: int = 0
    facing: int = 0
    pose: int = 0
    pose_since_ms: int = 0
    marks: int = 0
    number: int = 0
    commanded_ms: int = 0
    health: float = 0.0
    # As in `Stage`.
    x: float = 0.0
    y: float = 0.0
    scale: float = 0.0
    lift: float = 0.0
    head: float = 0.0
    half_width: float = 0.0
    drift: list[float] = several(0.0, 2)
    alive: bool = False
    building: bool = False
    walker: bool = False
    hero: bool = False
    defender: bool = False
    hostile: bool = False
    boss: bool = False
    spotlit: bool = False


FROM_THE_FRAME = ("look", "facing", "pose", "pose_since_ms", "marks", "number", "commanded_ms", "health")
OF_THE_STAGE = tuple(name for name in Figure.__annotations__ if name not in ("id", *FROM_THE_FRAME))
