"""Read and change a store behind the game's back."""

from sqlalchemy import func, select, update

from app.store.tables import ledger, outbox, players


async def rows(database, table):
    return await database.run(lambda connection: connection.execute(select(table)).all())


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
