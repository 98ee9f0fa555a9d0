"""The SQLite file: its schema, queries and migrations."""
