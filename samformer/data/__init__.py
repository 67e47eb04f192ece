"""Dataset formats, each read into one annotation type."""
