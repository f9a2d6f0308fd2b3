"""The machinery that every rule runs on: commands, events, dice, history and secrecy."""
