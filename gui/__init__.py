"""The window. It builds requests and shows reports; it computes nothing itself."""
