"""What only the chapter gastric-diagnosis needs."""
