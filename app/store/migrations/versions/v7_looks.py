"""Each player's looks, and who has left a channel's field or been sent off it."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("players", sa.Column("wardrobe", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("members", sa.Column("stays_away", sa.Boolean, nullable=False, server_default=sa.false()))
