"""What a hero has earned, and a town's chronicle, on a service of several servers."""

from app.store.queries import players


async def test_a_gift_stays_in_its_town_and_a_forged_weapon_goes_with_the_hero(service):
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    await service.overlay(other, "beta")
    await service.join(owner, "alpha", "1")

    def enrich(profile):
        profile.gold, profile.holdings["iron"] = 500, 5

    async def read(path, token=None):
        return (await service.call(other, "GET", f"/api/v1/{path}", token))[1]

    await service.database.run(players.change, "1", enrich)
    token = await service.token(other, "alpha", "1")
    await service.command(other, token, "forge", slot="weapon")
    await service.command(other, token, "donate", amount=150)
    chronicle = await service.until(lambda: read("channels/alpha/chronicle"), lambda it: it["donors"])
    assert chronicle["donors"] == [
        {"user_id": "1", "name": "Viewer1", "shown_name": "Viewer1", "points": 150}
    ]
    assert (await read("channels/beta/chronicle"))["donors"] == []

    await service.join(other, "beta", "1")
    hero = await read("me", await service.token(other, "beta", "1"))
    assert hero["gold"] == 250
    assert {it["slot"]: it["level"] for it in hero["progress"]["forge"]}["weapon"] == 1
