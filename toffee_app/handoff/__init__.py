"""From chosen sources to the text to paste: the one way to pack, and the ways out."""
