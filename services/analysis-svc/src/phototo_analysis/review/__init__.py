"""Looking into screening: one rater's case, and what other thresholds would change."""
