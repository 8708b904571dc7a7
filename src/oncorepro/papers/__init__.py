"""What only one chapter needs, with its simulated cohorts."""
