"""A module for each command. cli.py says what each must define."""
