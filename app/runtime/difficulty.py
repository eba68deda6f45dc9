"""`waves.difficulty`, as a change to the content. So the audit needs to know nothing of it."""

from app.rules.catalog import Catalog

# Times the monsters of a wave; times the rise of the peril after a win; and times its fall after a loss.
# Without the last two, the peril would soon take back what the first gives.
_FACTORS = {"gentle": (0.8, 0.4, 1.5), "hard": (1.2, 1.5, 0.4)}


def at_difficulty(catalog: Catalog, difficulty: str) -> Catalog:
    if difficulty not in _FACTORS:
        return catalog
    content, (monsters, rise, fall) = catalog.content, _FACTORS[difficulty]
    points = min(content.waves.points_per_defender * monsters, 1000)
    changes: dict[str, object] = {"waves": content.waves.model_copy(update={"points_per_defender": points})}
    if sieges := content.sieges:
        steps = {"after_a_win": sieges.after_a_win * rise, "after_a_loss": sieges.after_a_loss * fall}
        changes["sieges"] = sieges.model_copy(update={key: min(step, 1000) for key, step in steps.items()})
    return Catalog(content.model_copy(update=changes))
