"""What will become of the projects that are running now, and what to do about it."""
