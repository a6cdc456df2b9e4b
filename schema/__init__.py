"""The vocabulary, the plain values that sources yield, and their normal forms."""
