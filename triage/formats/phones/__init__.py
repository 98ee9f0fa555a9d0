"""Backups of text messages."""
