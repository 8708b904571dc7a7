"""What only the chapter signature-builder needs."""
