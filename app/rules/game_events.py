"""The types of event that the streamer's tools can hear. docs/streaming/automation.md has their fields."""

# A few a minute, whatever the crowd does in the fight.
NEWS = (
    *("hero_joined", "level", "loot", "wave_start", "wave_end", "boss", "siege_start", "siege_end"),
    *("crisis", "crisis_end", "offer", "picked", "effect", "headline", "first_seen"),
)
# A crowd makes hundreds a second.
DETAILS = (
    *("command", "answer", "cast", "reward", "deposit"),
    *("units.spawned", "units.selected", "units.ordered", "units.rally"),
    *("units.group", "units.idle", "units.deposited", "units.lost"),
)
EVENT_TYPES = (*NEWS, *DETAILS)
