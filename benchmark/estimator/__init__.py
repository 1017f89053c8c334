"""What judges a text once an encoder has read it. A suite measures it, and an export saves it."""
