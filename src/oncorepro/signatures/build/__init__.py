"""Search many pipelines for a short gene signature, and score the search honestly."""
