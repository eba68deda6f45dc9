from tests.game.conftest import arena, make_arena
from tests.sieges.conftest import besiege

__all__ = ["arena", "besiege", "make_arena"]
