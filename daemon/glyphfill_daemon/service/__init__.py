"""The gRPC server: `intake` checks a request, `fill_service` does it, `results` answers."""
