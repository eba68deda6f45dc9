"""The one readiness rule. The AI, the queue, the referee and the audit all ask it."""

from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    from numpy.typing import NDArray

TICK_MS = 50


@overload
def ready_at(own_ms: int, gcd_ends_ms: int, on_gcd: bool) -> int: ...
@overload
def ready_at(
    own_ms: "NDArray[Any]", gcd_ends_ms: "NDArray[Any]", on_gcd: "NDArray[Any]"
) -> "NDArray[Any]": ...
def ready_at(own_ms: Any, gcd_ends_ms: Any, on_gcd: Any) -> Any:
    """When an action's own cooldown and, if it is on it, the global cooldown are both over."""
    # Arithmetic in place of max() serves one action and whole arrays alike.
    return own_ms + on_gcd * (gcd_ends_ms > own_ms) * (gcd_ends_ms - own_ms)
