"""One module for each vendor's request and reply format."""
