"""What a viewer can ask for, from chat or over HTTP: one class for each command, in a module by subject."""

from app.rules.commands.base import BaseCommand, Name, Source
from app.rules.commands.casts import CastSkill, Slot, UseItem
from app.rules.commands.chains import MOST_ORDERS, Chain
from app.rules.commands.links import CODE_LENGTH, Link, Unlink
from app.rules.commands.moderation import Keep
from app.rules.commands.orders import (
    AnyOrder,
    Attack,
    FieldOrder,
    Gather,
    Goto,
    March,
    Patrol,
    Percent,
    Placed,
    PlainOrder,
    Policy,
)
from app.rules.commands.presence import Join, Leave
from app.rules.commands.profile import AutoCast, AutoEquip, Buy, ChangeClass, Equip, Stance
from app.rules.commands.questions import Ask
from app.rules.commands.table import COMMAND, Command
from app.rules.commands.tactics import Tactics, Trigger, When
from app.rules.commands.town import Vote

# A new command need not be listed here: its handler imports it from its subject's module.
__all__ = [
    "CODE_LENGTH", "COMMAND", "MOST_ORDERS", "AnyOrder", "Ask", "Attack", "AutoCast", "AutoEquip",
    "BaseCommand", "Buy", "CastSkill", "Chain", "ChangeClass", "Command", "Equip", "FieldOrder", "Gather",
    "Goto", "Join", "Keep", "Leave", "Link", "March", "Name", "Patrol", "Percent", "Placed", "PlainOrder",
    "Policy", "Slot", "Source", "Stance", "Tactics", "Trigger", "Unlink", "UseItem", "Vote", "When",
]  # fmt: skip
