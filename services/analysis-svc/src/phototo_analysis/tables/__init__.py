"""The two tables of results: a row for each stimulus, and a row for each rater."""
