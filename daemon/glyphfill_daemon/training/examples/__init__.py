"""Make examples from finished faces, and draw batches of them."""
