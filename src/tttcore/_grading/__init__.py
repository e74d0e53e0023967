"""Marking many submissions at once, and the CSV and page of their marks."""
