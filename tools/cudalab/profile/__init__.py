"""What ./lab profile says about the counts that the emulator gives it."""
