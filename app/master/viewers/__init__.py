"""Serving viewers: their commands, links, moderation and notices.

Start at `command_handler`.
- Commands: `profile_edits`, `progress_commands`, `siege_commands`, `looks`, `named_things`, `browser_links`.
- Answers: `answer_cards`, `help_topics`, `help_chronicle`, `next_step`.
- Who plays and is shown: `moderation`, `chatters`, `regulars`, `leaderboard`, `standings`.
- After a wave: `reward_notices`, `progress_notices`.
- The channel: `channel_events` in, `game_events` out, and `picture_choices`.
"""
