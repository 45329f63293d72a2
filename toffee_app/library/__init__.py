"""The library: imported conversations, their keyword index, review edits and past bundles, in one SQLite file."""
