"""What the operating system gives: where things are kept, atomic files and locks."""
