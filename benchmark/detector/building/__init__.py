"""From a user's data to a detector's folder."""
