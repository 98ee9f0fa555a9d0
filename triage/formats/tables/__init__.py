"""Tables with a message in each row."""
