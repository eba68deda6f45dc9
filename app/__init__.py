"""The game's server side: rules, master, rewards, store, and the wiring that runs them."""

from app.compat.finder import install

install()
