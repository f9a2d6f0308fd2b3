"""Replays the log through the engine into the read models."""
