"""A study's life: drafted, prepared, opened, closed and deleted."""
