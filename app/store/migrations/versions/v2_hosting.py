"""Hosting: fences, overlay keys, where each hero fights, items in escrow, and a count of audits begun."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def _player() -> sa.Column[str]:
    return sa.Column(
        "user_id", sa.String, sa.ForeignKey("players.user_id", ondelete="CASCADE"), primary_key=True
    )


def upgrade() -> None:
    op.add_column("outbox", sa.Column("attempts", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "tenures",
        sa.Column("channel", sa.String, primary_key=True),
        sa.Column("twitch_id", sa.String, unique=True),
        sa.Column("fence", sa.BigInteger, nullable=False),
        sa.Column("live", sa.Boolean, nullable=False),
        sa.Column("save", sa.LargeBinary),
        sa.Index("tenures_live", "live"),
    )
    op.create_table(
        "overlay_keys",
        sa.Column("key_hash", sa.String, primary_key=True),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("issued_at", sa.Float, nullable=False),
    )
    op.create_table(
        "posts",
        _player(),
        sa.Column("channel", sa.String, nullable=False),
        sa.Index("posts_by_channel", "channel"),
    )
    op.create_table(
        "escrow",
        sa.Column("channel", sa.String, primary_key=True),
        _player(),
        sa.Column("goods", sa.JSON, nullable=False),
    )
