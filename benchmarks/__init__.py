"""Speed beside the peers, and error rates by simulation."""
