"""How a hero looks: what there is to choose, what a player has chosen, and the words for it."""
