"""The tables as they are today. A change here needs a migration; a test compares the two."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
    false,
)

from app.store.column_types import SafeString, SafeText

metadata = MetaData()

players = Table(
    "players",
    metadata,
    Column("user_id", SafeString, primary_key=True),
    Column("name", SafeString, nullable=False),
    Column("login", SafeString, nullable=False),
    Column("colour", SafeString, nullable=False),
    Column("hero_class", SafeString, nullable=False),
    Column("xp", BigInteger, nullable=False),
    Column("gold", BigInteger, nullable=False),
    Column("holdings", JSON, nullable=False),
    Column("bag", JSON, nullable=False),
    Column("preferences", JSON, nullable=False),
    Column("wardrobe", JSON, nullable=False, server_default="{}"),
    Column("progress", JSON, nullable=False, server_default="{}"),
    CheckConstraint("gold >= 0", name="gold_is_never_owed"),
)

# The leaderboard's order. Ids sort as in Python, whatever language the database was made for.
Index("players_by_xp", players.c.xp.desc(), players.c.user_id, postgresql_ops={"user_id": 'COLLATE "C"'})

# A channel is known by its Twitch id. Its rows everywhere bear its present login, and follow a rename.
channels = Table(
    "channels",
    metadata,
    Column("login", SafeString, primary_key=True),
    Column("town", JSON, nullable=False),
    Column("twitch_id", SafeString),  # none until chat has connected
    Index("channels_by_twitch_id", "twitch_id", unique=True),
)

# What a channel was called before. Sealed logs, overlay keys and link tokens still say so.
former_logins = Table(
    "former_logins",
    metadata,
    Column("login", SafeString, primary_key=True),
    Column("channel", SafeString, primary_key=True),
)

# Who has played in which channel: the leaderboard's membership.
members = Table(
    "members",
    metadata,
    Column("channel", SafeString, primary_key=True),
    Column("user_id", SafeString, ForeignKey("players.user_id"), primary_key=True),
    Column("stays_away", Boolean, nullable=False, server_default=false()),  # left or was kicked
)

# A channel's lists of names: each season's ladder, each record, and the donors.
scores = Table(
    "scores",
    metadata,
    Column("channel", SafeString, primary_key=True),
    Column("board", SafeString, primary_key=True),
    Column("user_id", SafeString, ForeignKey("players.user_id"), primary_key=True),
    Column("points", BigInteger, nullable=False),
    Index("scores_by_points", "channel", "board", "points"),
)

contents = Table(
    "contents",
    metadata,
    Column("hash", SafeString, primary_key=True),
    Column("body", SafeText, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", SafeString, primary_key=True),
    Column("channel", SafeString, nullable=False),
    Column("wave", Integer, nullable=False),  # zero for a break
    Column("rules_version", Integer, nullable=False),
    Column("digest", SafeString, nullable=False),
    Column("state", SafeString, nullable=False),  # sealed, paid or held
    Column("reason", SafeText, nullable=False),
    Column("sealed_at", Float, nullable=False),
    Column("sent_at", Float),
    Column("log", LargeBinary),  # pruned some time after it is paid
    Column("attempts", Integer, nullable=False, server_default="0"),  # audits after a worker's death
    Index("outbox_by_state", "state", "sealed_at"),
)

# Logs that came over the stream and match no outbox row.
strays = Table(
    "strays",
    metadata,
    Column("digest", SafeString, primary_key=True),
    Column("period_id", SafeString, nullable=False),
    Column("reason", SafeText, nullable=False),
    Column("log", LargeBinary, nullable=False),
)

# Every change of XP or gold. A player's balance is the sum of their rows.
ledger = Table(
    "ledger",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("period_id", SafeString),  # none for a purchase
    Column("user_id", SafeString, ForeignKey("players.user_id"), nullable=False),
    Column("xp", BigInteger, nullable=False),
    Column("gold", BigInteger, nullable=False),
    Column("detail", JSON, nullable=False),
    UniqueConstraint("period_id", "user_id", name="paid_once"),
)

# Browsers that viewers have linked from chat.
links = Table(
    "links",
    metadata,
    Column("token_hash", SafeString, primary_key=True),
    Column("channel", SafeString, nullable=False),
    Column("user_id", SafeString, nullable=False),
    Column("name", SafeString, nullable=False),
    Column("linked_at", Float, nullable=False),
    Index("links_by_viewer", "channel", "user_id"),
)

# Who may not play: "twitch" follows a ban or timeout in chat, and "blocked" is a moderator's block.
bans = Table(
    "bans",
    metadata,
    Column("channel", SafeString, primary_key=True),
    Column("user_id", SafeString, primary_key=True),
    Column("kind", SafeString, primary_key=True),
    Column("until", Float),
    Column("since", Float),  # of a timeout, so that a clock that is set back cannot lengthen it
    Column("name", SafeString),  # with the login, to unblock someone who never played
    Column("login", SafeString),
)

# The channels of a hosted service. Only the server that holds the newest fence may write for one.
tenures = Table(
    "tenures",
    metadata,
    Column("channel", SafeString, primary_key=True),
    Column("twitch_id", SafeString, unique=True),
    Column("fence", BigInteger, nullable=False),
    Column("live", Boolean, nullable=False),  # some server should be running its battle
    Column("save", LargeBinary),  # the battle, on its way from one server to the next
    Column("staging", JSON),  # paused, hidden and the layout, which must outlast a server
    Column("settings", JSON),  # what its streamer chose on the dashboard, by dotted key
    Index("tenures_live", "live"),
)

overlay_keys = Table(
    "overlay_keys",
    metadata,
    Column("key_hash", SafeString, primary_key=True),
    Column("channel", SafeString, nullable=False),
    Column("issued_at", Float, nullable=False),
    Column("twitch_id", SafeString),  # the channel's, once it has been played since the key was issued
)

# The one channel of a hosted service in which each hero fights.
posts = Table(
    "posts",
    metadata,
    Column("user_id", SafeString, ForeignKey("players.user_id", ondelete="CASCADE"), primary_key=True),
    Column("channel", SafeString, nullable=False),
    Index("posts_by_channel", "channel"),
)

# Items that a hero used and then left. They are out of their holdings until that wave is sealed or dropped.
escrow = Table(
    "escrow",
    metadata,
    Column("channel", SafeString, primary_key=True),
    Column("user_id", SafeString, ForeignKey("players.user_id", ondelete="CASCADE"), primary_key=True),
    Column("goods", JSON, nullable=False),
)

# The channels that `move-store` brought in. A second move of one would pay its heroes twice.
moves = Table(
    "moves",
    metadata,
    Column("channel", SafeString, primary_key=True),
    Column("fingerprint", SafeString, nullable=False),  # of the store that it came from
    Column("moved_at", Float, nullable=False),
)

# Recent purchases over HTTP. A client sends its command again when a master dies before it answers.
receipts = Table(
    "receipts",
    metadata,
    Column("user_id", SafeString, ForeignKey("players.user_id", ondelete="CASCADE"), primary_key=True),
    Column("ticket", SafeString, primary_key=True),
    Column("bought_at", Float, nullable=False),
    Column("text", SafeString, nullable=False),
)
