"""What a change does to each file, definition and site."""
