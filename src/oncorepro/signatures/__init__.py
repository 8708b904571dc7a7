"""Reading, scoring, auditing and building signatures."""
