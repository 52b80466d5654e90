"""What every layer uses: array routines, the base of all results, and numbers as words."""
