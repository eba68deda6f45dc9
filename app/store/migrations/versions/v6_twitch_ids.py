"""Whose each channel and overlay key is, the logins that a channel had before, and more about a ban."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    for table, login in (("channels", "login"), ("overlay_keys", "channel")):
        op.add_column(table, sa.Column("twitch_id", sa.String))
        # Only a server has noted ids so far. One PC learns its own when chat next connects.
        op.execute(
            f"UPDATE {table} SET twitch_id = (SELECT twitch_id FROM tenures WHERE channel = {table}.{login})"
        )
    op.create_index("channels_by_twitch_id", "channels", ["twitch_id"], unique=True)
    op.create_table(
        "former_logins",
        sa.Column("login", sa.String, primary_key=True),
        sa.Column("channel", sa.String, primary_key=True),
    )
    op.add_column("bans", sa.Column("since", sa.Float))
    op.add_column("bans", sa.Column("name", sa.String))
    op.add_column("bans", sa.Column("login", sa.String))
