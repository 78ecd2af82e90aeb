"""Read and safely change fonts. Each kind of file has a `store.Store`."""
