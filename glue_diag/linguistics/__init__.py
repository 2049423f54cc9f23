"""What differs between two sentences, by spaCy."""
