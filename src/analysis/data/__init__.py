"""The project table: its schema, its history, and the sources that fill it."""
