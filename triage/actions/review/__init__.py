"""Review: which messages to ask about, and one run of questions."""
