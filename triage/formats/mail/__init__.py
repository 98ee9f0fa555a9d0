"""One mail's bytes as a Message."""
