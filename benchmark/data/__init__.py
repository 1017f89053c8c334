"""Data: the catalogue of public sets, readers for a user's files, splits and the audit."""
