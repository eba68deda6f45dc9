"""What a hosted channel's streamer chose on the dashboard."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.add_column("tenures", sa.Column("settings", sa.JSON))
