"""Reading, scoring, auditing and building gene signatures."""
