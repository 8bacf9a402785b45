"""What people read: Jinja templates over one report model."""
