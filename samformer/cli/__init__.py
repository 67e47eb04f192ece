"""The `samformer` command."""
