"""Which words let a fine-tuned language model tell two groups of texts apart (Honig 2024)."""
