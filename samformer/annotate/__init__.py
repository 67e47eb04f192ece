"""The annotation toolbox: a project in SQLite, and the page on which people fill it."""
