"""Every command of ./lab. cli.py reads the command line, and calls a module of commands/."""
