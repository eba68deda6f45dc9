"""The window's picture. `composer` joins the parts into a frame."""
