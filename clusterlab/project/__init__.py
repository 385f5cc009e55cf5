"""The project folder, its typed record, the user's corrections and the settings."""
