"""What a user does: import, label, undo, review, export. It joins formats, model and store, and knows no Qt.

`service.Inbox` is the way in. This file imports nothing, so that worker processes start quickly.
"""
