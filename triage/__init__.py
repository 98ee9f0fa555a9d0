"""Triage sorts email and SMS into spam and ham, and shows why."""
