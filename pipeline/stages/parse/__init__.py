"""Stage 1: turns become units that know their speaker, turn and place."""
