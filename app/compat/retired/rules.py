"""What is now worked out from the table of effects."""

from app.rules.effects import EFFECTS

HARMFUL = frozenset(kind for kind, effect in EFFECTS.items() if effect.harms)
