"""The stages that analyses share, each named for what it makes."""
