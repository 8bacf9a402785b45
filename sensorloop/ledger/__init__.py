"""What the loop tried and how it turned out, and how all state is stored."""
