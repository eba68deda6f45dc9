"""Channel points: the game's own rewards, and what becomes of each redemption."""
