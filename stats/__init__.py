"""Statistical methods: arrays and numbers in, frozen dataclasses out."""
