from tests.chat_bot.conftest import service, stream, twitch
from tests.dashboard.conftest import pc
from tests.sieges.conftest import arena, besiege, make_arena

__all__ = ["arena", "besiege", "make_arena", "pc", "service", "stream", "twitch"]
