"""Fields, and the form that turns them into a request."""
