"""What the HUD says, worked out once as widgets. It needs no window: the window and the pages draw it."""
