"""Keeps a town's chronicle for its battle: streams, quests, what is new, its nemesis, rooms and headlines."""
