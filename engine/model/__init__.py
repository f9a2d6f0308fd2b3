"""The nouns of a campaign. They are immutable: an event replaces one, and never edits it."""
