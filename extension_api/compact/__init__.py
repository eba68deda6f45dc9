"""View 2 of the live socket: what has changed, in place of the whole. `web/net/compact.js` reads it."""
