from tests.sieges.conftest import arena, besiege, make_arena

__all__ = ["arena", "besiege", "make_arena"]
