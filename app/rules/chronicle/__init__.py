"""What a town carries from one stream to the next: quests, its nemesis, seasons, rooms and headlines."""
