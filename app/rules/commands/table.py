"""Every command, gathered from the union at the foot of each subject's module."""

from typing import Annotated, get_args

from pydantic import Field, TypeAdapter

from app.rules.commands.base import BaseCommand
from app.rules.commands.casts import CastCommand
from app.rules.commands.chains import Chain
from app.rules.commands.links import LinkCommand
from app.rules.commands.looks import LookCommand
from app.rules.commands.moderation import ModeratorCommand
from app.rules.commands.orders import OrderCommand
from app.rules.commands.presence import PresenceCommand
from app.rules.commands.profile import ProfileCommand
from app.rules.commands.progress import ProgressCommand
from app.rules.commands.questions import Ask, QuestionCommand
from app.rules.commands.tactics import TacticCommand
from app.rules.commands.town import TownCommand
from app.rules.content import Content

Command = Annotated[
    PresenceCommand
    | OrderCommand
    | Chain
    | CastCommand
    | ProfileCommand
    | ProgressCommand
    | LookCommand
    | TownCommand
    | TacticCommand
    | LinkCommand
    | ModeratorCommand
    | QuestionCommand,
    Field(discriminator="type"),
]
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
MODELS: tuple[type[BaseCommand], ...] = get_args(get_args(Command)[0])

# What the master passes on to the overlay. The one question among them is `why`.
OverlayCommand = Annotated[OrderCommand | CastCommand | Ask, Field(discriminator="type")]
OVERLAY_COMMAND: TypeAdapter[OverlayCommand] = TypeAdapter(OverlayCommand)


def help_examples(content: Content) -> list[str]:
    """In the order that `help` shows them, without the prefix."""
    listed = [(keyword.help, keyword.word) for model in MODELS for keyword in model.keywords if keyword.help]
    return [
        f"{word} {example(content) if callable(example) else example}".rstrip()
        for (_, example), word in sorted(listed, key=lambda entry: entry[0].place)
    ]
