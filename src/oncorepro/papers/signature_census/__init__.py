"""What only the chapter signature-census needs."""
