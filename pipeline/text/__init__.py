"""Words, cue phrases and names, in any of the languages."""
