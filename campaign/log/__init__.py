"""The log in the database. `writer` and `archive` are the only code that adds to it."""
