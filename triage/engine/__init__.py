"""From the stored messages and labels to fresh scores. It knows no Qt, so the window and the command line share it.

`core.Engine` is the way in. This file imports nothing, so that worker processes start quickly.
"""
