"""The built-in ids that every content folder was written to know. Never add to them."""

_IDS = {
    "classes": "warrior rogue ranger mage priest",
    "militia": "militia raider",
    "monsters": "rat goblin wolf archer bat shaman orc ram spider catapult wyvern ogre lich dragon",
    "buildings": "keep wall gate tower barracks forest quarry mine",
    "weapons": """
        sword javelin daggers throwing_knives bow wand censer spear ballista sky_bolts teeth club fangs
        bone_bow hex swoop venom great_axe ram_head boulder acid tree_trunk soul_bolt flame
    """,
    "skills": """
        cleave challenge shield_wall war_cry backstab poison_dart fan_of_knives bloodlust aimed_shot
        snare_shot volley fire_arrow fireball frostbolt frost_nova meteor mend smite aegis sanctuary
        dark_mending web earthquake doom bone_armour inferno
    """,
    "targeting": "plain guardian assassin marksman caster brawler hunter",
    "items": "potion tonic ward bomb",
    "gear": "iron_arms steel_arms runed_arms leather mail plate charm amulet sigil",
    "projects": "tower wall barracks forge infirmary masonry tools",
    "crises": "champion sapper ritualist rockfall hex earthquake doom inferno",
    "perils": """
        haste rot cliffs hunger sleep two_fronts swarm fester tyrants spite fog temper bloodlust chaos
        chill cracks plating venom vengeance warlords talons bedlam feast shrouds stampede barbs omens
        cornered mourning night
    """,
    "relics": """
        fangs thorns axe feather powder storm ember frost chalice drum trophies lance berserk mirror
        mortar spikes bell candle plague slayer net hourglass crown horn glass ward greed pitch wrath
        banner snare
    """,
    "looks.hats": """
        cap beanie straw bow party cat chef bunny cowboy frog mushroom top pirate jester crown flowers
        miner viking witch horns halo
    """,
    "looks.titles": "rookie lurker bold loyal slayer kind wall busy veteran legend sleepy fancy rich",
}
FIRST_IDS = {table: frozenset(ids.split()) for table, ids in _IDS.items()}
