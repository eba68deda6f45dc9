"""Players, channels, content, the outbox, the ledger, linked browsers and bans."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "players",
        sa.Column("user_id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("login", sa.String, nullable=False),
        sa.Column("colour", sa.String, nullable=False),
        sa.Column("hero_class", sa.String, nullable=False),
        sa.Column("xp", sa.BigInteger, nullable=False),
        sa.Column("gold", sa.BigInteger, nullable=False),
        sa.Column("holdings", sa.JSON, nullable=False),
        sa.Column("bag", sa.JSON, nullable=False),
        sa.Column("preferences", sa.JSON, nullable=False),
        sa.CheckConstraint("gold >= 0", name="gold_is_never_owed"),
    )
    op.create_table(
        "channels",
        sa.Column("login", sa.String, primary_key=True),
        sa.Column("town", sa.JSON, nullable=False),
    )
    op.create_table(
        "members",
        sa.Column("channel", sa.String, primary_key=True),
        sa.Column("user_id", sa.String, sa.ForeignKey("players.user_id"), primary_key=True),
    )
    op.create_table(
        "contents",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("wave", sa.Integer, nullable=False),
        sa.Column("rules_version", sa.Integer, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("sealed_at", sa.Float, nullable=False),
        sa.Column("sent_at", sa.Float),
        sa.Column("log", sa.LargeBinary),
        sa.Index("outbox_by_state", "state", "sealed_at"),
    )
    op.create_table(
        "strays",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("period_id", sa.String, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("log", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "ledger",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("period_id", sa.String),
        sa.Column("user_id", sa.String, sa.ForeignKey("players.user_id"), nullable=False),
        sa.Column("xp", sa.BigInteger, nullable=False),
        sa.Column("gold", sa.BigInteger, nullable=False),
        sa.Column("detail", sa.JSON, nullable=False),
        sa.UniqueConstraint("period_id", "user_id", name="paid_once"),
    )
    op.create_table(
        "links",
        sa.Column("token_hash", sa.String, primary_key=True),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("linked_at", sa.Float, nullable=False),
        sa.Index("links_by_viewer", "channel", "user_id"),
    )
    op.create_table(
        "bans",
        sa.Column("channel", sa.String, primary_key=True),
        sa.Column("user_id", sa.String, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("until", sa.Float),
    )
