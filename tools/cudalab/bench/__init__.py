"""What ./lab bench runs on a GPU, the targets that it holds them to, and its records."""
