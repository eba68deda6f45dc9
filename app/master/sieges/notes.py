"""What a siege tells a listener, such as `simulate`: a type, and its fields."""

from collections.abc import Callable, Mapping

Note = Callable[[str, Mapping[str, object]], None]
