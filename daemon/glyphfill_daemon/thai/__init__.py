"""Draw Thai, which has no components, by reshaping Noto's letters as the references do."""
