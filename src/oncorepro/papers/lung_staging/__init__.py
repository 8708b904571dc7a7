"""What only the chapter lung-staging needs."""
