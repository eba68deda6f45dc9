"""Read and change a store behind the game's back."""

from sqlalchemy import func, insert, select, update

from app.store.tables import ledger, metadata, outbox, players


async def rows(database, table):
    return await database.run(lambda connection: connection.execute(select(table)).all())


def copy_store(source, target):
    """Every row, into an empty store of either kind."""

    def read(connection):
        return {table: connection.execute(select(table)).mappings().all() for table in metadata.sorted_tables}

    def write(connection, tables):
        for table, found in tables.items():
            # The ledger's ids are left to the target's own sequence.
            values = [{key: row[key] for key in row if table.c[key] is not ledger.c.id} for row in found]
            if values:
                connection.execute(insert(table), values)

    target.run_now(write, source.run_now(read))


async def alter_outbox(database, period_id, **values):
    change = update(outbox).where(outbox.c.id == period_id).values(**values)
    await database.run(lambda connection: connection.execute(change).close())


async def balances(database):
    """Each player's XP and gold, which must be the sums of their ledger."""
    held = {row.user_id: (row.xp, row.gold) for row in await rows(database, players)}
    sums = select(ledger.c.user_id, func.sum(ledger.c.xp), func.sum(ledger.c.gold)).group_by(ledger.c.user_id)
    entered = await database.run(lambda connection: connection.execute(sums).all())
    assert held == dict.fromkeys(held, (0, 0)) | {user_id: (xp, gold) for user_id, xp, gold in entered}
    return held
