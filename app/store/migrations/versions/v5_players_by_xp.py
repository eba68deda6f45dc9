"""An index in the leaderboard's order."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.create_index(
        "players_by_xp", "players", [sa.text("xp DESC"), "user_id"], postgresql_ops={"user_id": 'COLLATE "C"'}
    )
