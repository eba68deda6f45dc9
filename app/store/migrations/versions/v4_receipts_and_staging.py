"""Receipts for purchases over HTTP, and what a hosted channel's moderators have set."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("tenures", sa.Column("staging", sa.JSON))
    op.create_table(
        "receipts",
        sa.Column(
            "user_id", sa.String, sa.ForeignKey("players.user_id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("ticket", sa.String, primary_key=True),
        sa.Column("bought_at", sa.Float, nullable=False),
        sa.Column("text", sa.String, nullable=False),
    )
