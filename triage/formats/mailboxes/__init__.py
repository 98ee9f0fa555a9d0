"""Files and folders that hold mail."""
