"""Finding, judging and reporting the answers of a whole class."""
