"""Files that ship with Triage, read through importlib.resources as `triage.resources`."""
