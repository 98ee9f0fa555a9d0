"""What a user does with categories: edit them, file into them, import them, be asked about them, and see why."""
