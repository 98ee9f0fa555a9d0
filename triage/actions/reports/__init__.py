"""Measurements of the filter, for Insights and `triage evaluate`."""
