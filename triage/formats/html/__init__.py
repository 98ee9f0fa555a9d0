"""What a reader would see of an HTML mail."""
