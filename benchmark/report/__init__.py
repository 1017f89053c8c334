"""Reports from stored records alone: no training, no network and no torch."""
