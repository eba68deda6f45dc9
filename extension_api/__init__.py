"""The HTTP API and the overlay's WebSocket.

Start at `server`. `game` is what it needs of the master.
- Bodies: `models`, `progress_models`, `errors`, `openapi`.
- Who may ask, and how fast: `auth`, `identity`, `cors`, `commands`, `turns`, `admission`.
- Sockets: `overlay_socket`; and for viewers `live`, `audience`, `hero_messages`, `frames`, `compact`.
- Pages: `pages` and `bundle` serve `web/`; `control` and `dashboard` serve `control_page/`.
"""

import app  # noqa: F401 (so that released import paths work, whichever package is imported first)
