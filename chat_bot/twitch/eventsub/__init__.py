"""Reading and replying with a login, over EventSub and Helix."""
