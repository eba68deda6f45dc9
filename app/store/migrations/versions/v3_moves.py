"""The channels that were moved in from a streamer's own store."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "moves",
        sa.Column("channel", sa.String, primary_key=True),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("moved_at", sa.Float, nullable=False),
    )
