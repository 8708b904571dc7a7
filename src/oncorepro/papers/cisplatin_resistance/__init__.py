"""What only the chapter cisplatin-resistance needs."""
