"""Takes nvcc's arguments, and makes a program that runs on the emulator.

nvcc does all the compiling. Each object file also gets its source's PTX, as text, and programs are
linked against the emulator in place of the toolkit's libraries.
"""
