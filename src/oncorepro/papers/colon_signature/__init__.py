"""What only the chapter colon-signature needs."""
