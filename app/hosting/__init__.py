"""Many channels on several servers: who owns each battle, and how the others reach it."""
