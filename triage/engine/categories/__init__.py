"""From filed messages to a fresh guess for every message. It runs beside the spam filter, and never retrains that."""
