"""Values as text. These are pure functions, which print nothing."""
