"""What only the chapter gastric-prognosis needs."""
