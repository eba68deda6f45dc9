"""The dashboard of one PC: what it can do beyond the battle, which a hosted channel's cannot."""
