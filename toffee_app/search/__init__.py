"""Search over the library: keywords in the verbatim text, fused with vectors of the distilled text."""
