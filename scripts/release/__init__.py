"""Reads what a build of cloom offers its users, for the record in tests/released and for its tests."""
