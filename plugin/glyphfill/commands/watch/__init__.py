"""Fill after each save, and spread the designer's corrections."""
