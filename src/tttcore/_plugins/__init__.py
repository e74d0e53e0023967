"""Loading plugins, and finding what they offer by name."""
