"""What only the chapter signature-audit needs."""
