"""Pure game rules. Time and chance arrive as arguments.

Start at `content`, then `combat`.
- Content: `abilities`, `content_types`, `catalog`, `crosscheck`, `descriptions`, `versions`, `limits`.
- A fight: `wave_plan`, `fighter`, `effects`, `readiness`, `outcomes`, `tactics`, `wave_log`, `payout`.
- What lasts: `profile`, `inventory`, `town`, `work`, `plots`, on the geometry of `field`.
- Chat and tools: `viewer`, `command_words`, `cards`, `house_rules`, `channel_events`, `game_events`.
Each subpackage holds one feature's rules.
"""
