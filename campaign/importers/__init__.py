"""Readers of users' own files. Each gives the payload of a command, and writes nothing."""
