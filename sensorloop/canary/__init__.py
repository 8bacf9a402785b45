"""Tests a critic, or a review bot, on seeded cases whose right verdict is known."""
