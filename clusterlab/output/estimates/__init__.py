"""Charts of rates and shares with their intervals."""
