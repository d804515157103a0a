"""Benchmarks against the fastest other tools. scripts/bench runs them."""
