"""From a user's file to labelled rows. It knows nothing of splits, seeds or suites."""
