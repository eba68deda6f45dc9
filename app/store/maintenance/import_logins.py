"""Give each channel in a move the login by which the database knows its Twitch id."""

import dataclasses

from sqlalchemy import Connection

from app.store.database import StoreError
from app.store.maintenance.import_source import ImportSource, Rows
from app.store.queries import channel_ids


def hosted_logins(connection: Connection, source: ImportSource) -> dict[str, str]:
    """By the login in the local store. Raises StoreError."""
    hosted = channel_ids.known(connection)
    by_id = {twitch_id: login for login, twitch_id in hosted.items() if twitch_id}
    logins: dict[str, str] = {}
    for login in source.towns:
        twitch_id = source.twitch_ids.get(login, "")
        if twitch_id and twitch_id not in by_id and hosted.get(login):
            raise StoreError(
                f"#{login} is another Twitch account's here. If the streamer has a new name, "
                "give it to their store with `chatkeep rename`"
            )
        if (present := by_id.get(twitch_id, login)) in logins.values():
            raise StoreError(f"the local store holds #{present} twice. Join the two with `chatkeep rename`")
        logins[login] = present
    return logins


def under(logins: dict[str, str], source: ImportSource) -> ImportSource:
    def moved(rows: Rows) -> Rows:
        return [{**row, "channel": logins[row["channel"]]} for row in rows]

    former = [{"login": old, "channel": new} for old, new in logins.items() if old != new]
    return dataclasses.replace(
        source,
        towns={logins[login]: town for login, town in source.towns.items()},
        twitch_ids={logins[login]: twitch_id for login, twitch_id in source.twitch_ids.items()},
        members=moved(source.members),
        bans=moved(source.bans),
        scores=moved(source.scores),
        periods=moved(source.periods),
        former_logins=moved(source.former_logins) + former,
    )
