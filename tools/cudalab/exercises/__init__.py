"""The exercises, and how one answer is built and judged."""
