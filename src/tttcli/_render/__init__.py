"""Values as text. These functions print nothing."""
