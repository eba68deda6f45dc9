"""Each player's specs, forge and named pieces, and each channel's ladders, records and donors."""

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    op.add_column("players", sa.Column("progress", sa.JSON, nullable=False, server_default="{}"))
    op.create_table(
        "scores",
        sa.Column("channel", sa.String, primary_key=True),
        sa.Column("board", sa.String, primary_key=True),
        sa.Column("user_id", sa.String, sa.ForeignKey("players.user_id"), primary_key=True),
        sa.Column("points", sa.BigInteger, nullable=False),
    )
    op.create_index("scores_by_points", "scores", ["channel", "board", "points"])
