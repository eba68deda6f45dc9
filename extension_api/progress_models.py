"""The bodies that tell of specs, the forge, named pieces and a town's chronicle."""

from pydantic import BaseModel, Field


class SpecInfo(BaseModel):
    id: str
    name: str
    of: str = Field(description="Its class.")
    does: str
    sprite: str
    level: int
    skills: list[str]


class PieceInfo(BaseModel):
    id: str
    name: str
    slot: str
    does: str
    icon: str
    boss: str = Field(description="The name of the one that drops it.")


class Mastery(BaseModel):
    rank: int
    xp: int = Field(description="Towards the next rank.")
    needed: int


class ForgeSlot(BaseModel):
    slot: str
    level: int
    gain: str = Field(description="What each level adds, in words.")
    cost: dict[str, int] = Field(description="Of the next level, gold included. Empty at the highest.")
    room: str = Field(description="The id of the room that the town needs for the next level, if any.")


class HeroProgress(BaseModel):
    spec: str = Field(description="Empty for a class that has none.")
    mastery: dict[str, Mastery] = Field(description="By spec, for those that have been played.")
    forge: list[ForgeSlot]
    materials: dict[str, int] = Field(description="The regions' own.")
    pieces: list[str]
    worn: list[str]
    sure_in: int = Field(description="The most bosses with a piece for this hero before one drops.")
    rested_xp: int


class Beast(BaseModel):
    """One that the town has not met has only its sprite."""

    sprite: str
    boss: bool
    name: str = ""
    does: str = ""
    tags: list[str] = []
    beaten: int = Field(default=0, description="Waves won against it.")


class RegionInfo(BaseModel):
    name: str
    does: str
    material: str
    first_peril: int
    open: bool
    monsters: list[Beast]


class AffixInfo(BaseModel):
    name: str
    does: str
    visual: str


class QuestInfo(BaseModel):
    does: str
    done: int
    needed: int


class RoomInfo(BaseModel):
    id: str
    name: str
    does: str
    built: int = Field(description="How often.")
    share: float | None = Field(description="Of the one under way.")


class NemesisInfo(BaseModel):
    name: str
    sprite: str
    wave: int
    bounty: int


class SeasonInfo(BaseModel):
    name: str
    number: int
    does: str
    price: str
    days_left: int
    id: str


class Score(BaseModel):
    user_id: str
    name: str
    shown_name: str  # with the mark of a platform other than Twitch
    points: int


class Chronicle(BaseModel):
    """As the town was last stored, so it is there between streams too."""

    quests: list[QuestInfo]
    nemesis: NemesisInfo | None
    season: SeasonInfo | None
    ladder: list[Score]
    records: dict[str, Score] = Field(description="The most `damage`, `healing` and `tanking` in one wave.")
    sieges_won: int
    highest_peril: int
    rooms: list[RoomInfo]
    room_needs: int = Field(description="The gold that would finish the one under way.")
    material_worth: int
    donors: list[Score]
    regions: list[RegionInfo]
    affixes: list[AffixInfo] = Field(description="Those that the town has met.")
    affixes_in_all: int
