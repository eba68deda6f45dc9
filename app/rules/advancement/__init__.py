"""What a hero gains beyond levels: specs, mastery, the forge, named pieces and rested XP."""
