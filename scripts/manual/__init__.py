"""Makes the generated parts of the manual. `./dev docs` runs it, and tests/manual checks the results."""
