"""A row for each operator and for chains as people write them; bench/everything.py times them."""
