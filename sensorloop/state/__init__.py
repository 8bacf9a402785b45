"""What one run hands to the next: how it is stored, restored and migrated."""
