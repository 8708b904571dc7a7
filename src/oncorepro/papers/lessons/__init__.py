"""What only the chapter lessons needs."""
